package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const multipartForm = "multipart/form-data"

// apiRequest is call_api's arguments.
type apiRequest struct {
	OperationID    string        `json:"operationId" minLength:"1" maxLength:"500" doc:"As search_api gives it, such as GET /api/issues/{id}."`
	PathParams     column.Object `json:"pathParams,omitempty" doc:"A value for each {name} in the operationId, except companyId."`
	Query          column.Object `json:"query,omitempty"`
	Body           column.Object `json:"body,omitempty" doc:"A JSON object, not a string that holds one."`
	ContentType    string        `json:"contentType,omitempty" doc:"The default is the one that the operation takes."`
	Files          []apiFile     `json:"files,omitempty" maxItems:"10" doc:"For an upload."`
	IdempotencyKey string        `json:"idempotencyKey,omitempty" maxLength:"240" doc:"Makes a change safe to send twice."`

	operation *operation
}

type apiFile struct {
	Path        string `json:"path,omitempty" doc:"Relative to your working folder."`
	ArtifactID  string `json:"artifactId,omitempty" doc:"In place of path, an earlier reply's artifact."`
	Field       string `json:"field,omitempty" enum:"file"`
	Filename    string `json:"filename,omitempty" maxLength:"255"`
	ContentType string `json:"contentType,omitempty" maxLength:"200"`
}

var errOtherCompany = fault.New(fault.Forbidden, "An agent can act only in its own company. Leave companyId out.")

// resolve finds the operation, and makes the checks that need nothing but the arguments.
func (r *apiRequest) resolve(all catalog, companyID string) error {
	if r.operation = all.find(r.OperationID); r.operation == nil {
		// Streams and protocols are not in the document, and are refused for what they are.
		if class := classOf(r.OperationID); class != nil && class.refusal != nil && class.refusal.Kind == fault.Refused {
			return class.refusal
		}
		return fault.New(fault.NotFound, "There is no operation %q. Find one with search_api, keep its {names}, and put their values in pathParams.", text.Clip(r.OperationID, 200))
	}
	if r.operation.refusal != nil {
		return r.operation.refusal
	}
	for _, members := range []column.Object{r.PathParams, r.Query, r.Body} {
		for name, value := range members {
			if strings.EqualFold(name, "companyId") && value != companyID {
				return errOtherCompany
			}
		}
	}
	return cmp.Or(guards[r.OperationID].check(r.Body), r.checkNames("path", r.PathParams), r.checkNames("query", r.Query), r.checkContent())
}

// checkNames refuses a parameter that the operation would ignore, which the model would not notice.
func (r apiRequest) checkNames(in string, given column.Object) error {
	var known []string
	for _, p := range r.operation.Parameters {
		if p.In == in {
			known = append(known, p.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name != "companyId" && !slices.Contains(known, name) {
			return invalid("The operation has no %s parameter %q. It takes: %s.", in, text.Clip(name, 100), cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return nil
}

func (r apiRequest) checkContent() error {
	takes := r.operation.ContentType
	sent, _, _ := strings.Cut(r.ContentType, ";")
	switch {
	case takes == "" && len(r.Body) > 0:
		return invalid("The operation takes no body. Use pathParams and query.")
	case takes != "" && sent != "" && !strings.EqualFold(strings.TrimSpace(sent), takes):
		return invalid("The operation takes %s. Leave contentType out.", takes)
	case takes != multipartForm && len(r.Files) > 0:
		return invalid("The operation takes no files.")
	case takes == multipartForm && (len(r.Files) != 1 || len(r.Body) > 0):
		return invalid("The operation takes one entry in files and no body. Call it once for each file.")
	default:
		return nil
	}
}

// scalar returns the text of a JSON string, number or boolean.
func scalar(value any) (string, bool) {
	switch typed := value.(type) {
	case string:
		return typed, true
	case float64:
		return strconv.FormatFloat(typed, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(typed), true
	default:
		return "", false
	}
}

// address fills the operation's path in so that no value can make it another's.
func (r apiRequest) address(companyID string) (*url.URL, error) {
	segments := strings.Split(strings.Replace(r.operation.path, "{companyId}", companyID, 1), "/")
	for i, segment := range segments {
		if !strings.HasPrefix(segment, "{") {
			continue
		}
		name := strings.Trim(segment, "{}")
		value, _ := scalar(r.PathParams[name])
		if value == "" {
			return nil, invalid("pathParams.%s is required.", name)
		}
		if value == "." || strings.Contains(value, "..") || strings.ContainsAny(value, `/\%`) || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, invalid("pathParams.%s must be a plain value, with no slash, \"..\" or percent escape.", name)
		}
		segments[i] = value
	}
	query := url.Values{}
	for name, given := range r.Query {
		items, isList := given.([]any)
		if !isList && given != nil {
			items = []any{given}
		}
		values := make([]string, len(items))
		for i, item := range items {
			var plain bool
			if values[i], plain = scalar(item); !plain {
				return nil, invalid("query.%s must be a string, number or boolean, or a list of those.", name)
			}
		}
		if len(values) > 0 {
			query.Set(name, strings.Join(values, ","))
		}
	}
	return &url.URL{Path: strings.Join(segments, "/"), RawQuery: query.Encode()}, nil
}

// content returns the request's body and its type.
func (r apiRequest) content(ctx context.Context, call *Call) (body []byte, contentType string, err error) {
	contentType = r.operation.ContentType
	switch {
	case contentType == multipartForm:
		body, contentType, err = r.Files[0].form(ctx, call)
	case r.Body != nil && contentType != "":
		body, err = json.Marshal(r.Body)
	}
	if len(body) > maxAPIBytes {
		err = fault.New(fault.TooLarge, "A request can be at most 10 MiB. register_deliverable takes a larger file.")
	}
	return body, contentType, err
}

func (f apiFile) open(ctx context.Context, call *Call) (io.ReadCloser, error) {
	if f.Path != "" {
		return call.openInWorkspace(ctx, f.Path)
	}
	return call.openArtifact(f.ArtifactID)
}

func (f apiFile) form(ctx context.Context, call *Call) (body []byte, contentType string, err error) {
	if (f.Path == "") == (f.ArtifactID == "") {
		return nil, "", invalid("A file needs either path or artifactId.")
	}
	file, err := f.open(ctx, call)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = file.Close() }()
	header := textproto.MIMEHeader{
		"Content-Disposition": {mime.FormatMediaType("form-data", map[string]string{"name": "file", "filename": cmp.Or(f.Filename, filepath.Base(cmp.Or(f.Path, f.ArtifactID)))})},
	}
	if f.ContentType != "" {
		mediaType, _, err := mime.ParseMediaType(f.ContentType)
		if err != nil {
			return nil, "", invalid("A file's contentType must be a media type, such as text/plain.")
		}
		header.Set("Content-Type", mediaType)
	}
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	part, err := form.CreatePart(header)
	if err == nil {
		_, err = io.Copy(part, io.LimitReader(file, maxAPIBytes+1))
	}
	err = errors.Join(err, form.Close())
	return buffer.Bytes(), form.FormDataContentType(), err
}
