package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strconv"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// endpoint is a route with the function that adds its handler to an API.
type endpoint struct {
	route

	install func(huma.API, huma.Operation)
}

// mount registers a handler whose reply is in huma's own form, as a download's is.
func mount[In, Out any](s *Server, r route, handle func(context.Context, *In) (*Out, error)) {
	s.add(endpoint{r, func(api huma.API, operation huma.Operation) {
		huma.Register(api, operation, func(ctx context.Context, in *In) (*Out, error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, present(ctx, r.pattern, err)
			}
			return out, nil
		})
	}})
}

// add leaves the route's schemas to its first request, since making all of them would be half of a start.
// Each route has an API to itself, as huma's cannot grow while it serves.
func (s *Server) add(e endpoint) {
	s.endpoints = append(s.endpoints, e)
	prepared := sync.OnceValue(func() http.Handler {
		mux := http.NewServeMux()
		api := s.newHuma(mux)
		e.install(api, e.operation())
		finishSchemas(api.OpenAPI().Components.Schemas)
		return mux
	})
	operation := e.operation()
	s.mux.HandleFunc(operation.Method+" "+operation.Path, func(w http.ResponseWriter, r *http.Request) { prepared().ServeHTTP(w, r) })
}

func (s *Server) newHuma(mux *http.ServeMux) huma.API {
	configureHuma()
	return humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info:       &huma.Info{Title: "Paperclip Desktop", Version: cmp.Or(s.Version, "1")},
			Components: &huma.Components{Schemas: newSchemas()},
		},
		Formats:       map[string]huma.Format{"application/json": {Marshal: encodeReply, Unmarshal: unmarshal}},
		DefaultFormat: "application/json",
	})
}

// Document returns the OpenAPI document.
func (s *Server) Document() ([]byte, error) {
	api := s.newHuma(http.NewServeMux())
	document := api.OpenAPI()
	schemas := document.Components.Schemas
	for _, e := range s.endpoints {
		operation := e.operation()
		if e.reply != nil {
			schema := huma.SchemaFromField(schemas, reflect.StructField{Name: "Body", Type: e.reply}, e.id+"Response")
			operation.Responses = map[string]*huma.Response{strconv.Itoa(e.status): {Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}}}
		}
		operation.RequestBody = e.upload
		e.install(api, operation)
	}
	describeCardShapes(schemas)
	finishSchemas(schemas)
	return json.MarshalIndent(document, "", "  ")
}
