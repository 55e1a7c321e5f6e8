package tool

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// inlineBytes is the most of a reply that goes into the model's context at once.
	inlineBytes  = 24 << 10
	previewBytes = 2000
	// artifactPrefix starts the name of each artifact in a run's scratch folder.
	artifactPrefix = "api-reply-"
)

var errReplyTooLarge = errors.New("the reply is too large")

// recorder takes a reply of at most maxAPIBytes.
type recorder struct {
	header   http.Header
	status   int
	body     bytes.Buffer
	tooLarge bool
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	if r.tooLarge = r.tooLarge || r.body.Len()+len(data) > maxAPIBytes; r.tooLarge {
		return 0, errReplyTooLarge
	}
	return r.body.Write(data)
}

// dispatch hands a request to the API in this process, so no address is dialled and no redirect followed.
func (c *Call) dispatch(ctx context.Context, operationID string, request *http.Request) apiResult {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	answered, by := make(chan *recorder, 1), c.By
	go func() {
		reply := &recorder{header: http.Header{}}
		defer func() {
			// huma panics when it cannot write a reply.
			if cause := recover(); cause != nil && !reply.tooLarge {
				slog.Error("a request of call_api failed", "operation", operationID, "panic", cause, "stack", string(debug.Stack()))
				reply = &recorder{header: http.Header{}, status: http.StatusInternalServerError}
			}
			answered <- reply
		}()
		c.server.API.ServeAs(by, reply, request.WithContext(ctx))
	}()
	select {
	case reply := <-answered:
		return c.present(operationID, reply)
	case <-ctx.Done():
		return apiResult{Status: http.StatusGatewayTimeout, OperationID: operationID, Error: "There was no reply within 30 seconds."}
	}
}

func (c *Call) present(operationID string, reply *recorder) apiResult {
	status, body := cmp.Or(reply.status, http.StatusOK), reply.body.Bytes()
	result := apiResult{
		OK: status/100 == 2, Status: status, OperationID: operationID,
		ContentType: reply.header.Get("Content-Type"), RetryAfter: optional.Of(reply.header.Get("Retry-After")),
	}
	isText := utf8.Valid(body) && !bytes.ContainsRune(body, 0)
	switch {
	case reply.tooLarge:
		result.OK, result.Error = false, "The reply is larger than 10 MiB. Ask for less, as with a limit."
	case !isText || len(body) > inlineBytes:
		var err error
		if result.Artifact, err = c.saveArtifact(body); err != nil {
			result.Error = fmt.Sprintf("The whole reply could not be saved: %v.", cause(err))
		}
		if isText {
			result.Preview = string(wholeRunes(body[:previewBytes]))
		}
	case strings.HasPrefix(result.ContentType, "application/json") && json.Valid(body):
		result.Data = json.RawMessage(body)
	default:
		result.Data = string(body)
	}
	return result
}

// wholeRunes drops the character that a cut has split, if any.
func wholeRunes(cut []byte) []byte {
	for start := len(cut) - 1; start >= max(0, len(cut)-utf8.UTFMax); start-- {
		if utf8.RuneStart(cut[start]) {
			if !utf8.FullRune(cut[start:]) {
				return cut[:start]
			}
			break
		}
	}
	return cut
}

// artifact is a reply that was saved as a file, which lasts as long as the run.
type artifact struct {
	ID       string `json:"artifactId"`
	Path     string `json:"path"`
	ByteSize int    `json:"byteSize"`
	Sha256   string `json:"sha256"`
}

func (c *Call) saveArtifact(body []byte) (*artifact, error) {
	root, err := os.OpenRoot(c.server.ScratchDir(c.Run.ID))
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	id, sum := store.NewID(), sha256.Sum256(body)
	if err := root.WriteFile(artifactPrefix+id, body, 0o600); err != nil {
		return nil, err
	}
	return &artifact{ID: id, Path: filepath.Join(root.Name(), artifactPrefix+id), ByteSize: len(body), Sha256: hex.EncodeToString(sum[:])}, nil
}

func (c *Call) openArtifact(id string) (*os.File, error) {
	file, err := openPlain(c.server.ScratchDir(c.Run.ID), artifactPrefix+id)
	if err != nil {
		return nil, invalid("This run has no artifact %q. Make the request again.", text.Clip(id, 100))
	}
	return file, nil
}

type artifactPage struct {
	ArtifactID string `json:"artifactId" minLength:"1"`
	Offset     int64  `json:"offset,omitempty" minimum:"0" doc:"0, or the nextOffset of the last page."`
}

func readArtifact(_ context.Context, _ *store.Tx, call *Call, in artifactPage) (any, error) {
	file, err := call.openArtifact(in.ArtifactID)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	page, err := io.ReadAll(io.NewSectionReader(file, in.Offset, inlineBytes+1))
	var next *int64
	if len(page) > inlineBytes {
		page = wholeRunes(page[:inlineBytes])
		next = new(in.Offset + int64(len(page)))
	}
	if !utf8.Valid(page) {
		return nil, invalid("There is no text at that offset. Open a binary artifact by its path.")
	}
	return object{"text": string(page), "nextOffset": next}, err
}
