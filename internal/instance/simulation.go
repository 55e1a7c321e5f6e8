package instance

import (
	"net/http"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// simulation serves the scripted model on loopback, from the first time that it is needed.
type simulation struct {
	server *http.Server
	client func() (*provider.Client, error)
}

func newSimulation() *simulation {
	s := &simulation{server: &http.Server{Handler: scripted.New(trial.Script, trial.SampleKey), ReadHeaderTimeout: time.Minute}}
	s.client = sync.OnceValues(func() (*provider.Client, error) {
		listener, err := listenOn(0)
		if err != nil {
			return nil, err
		}
		go func() { _ = s.server.Serve(listener) }() // It returns when the server is closed.
		origin := "http://" + listener.Addr().String()
		return provider.NewClient(map[provider.ID]string{provider.Anthropic: origin, provider.OpenAI: origin + "/v1", provider.OpenRouter: origin + "/v1"})
	})
	return s
}
