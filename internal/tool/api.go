package tool

import (
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
)

// maxAPIBytes bounds both a request and a reply.
const maxAPIBytes = 10 << 20

// API is the app's HTTP API, as call_api reaches it.
type API interface {
	// Document returns the OpenAPI document.
	Document() ([]byte, error)
	// ServeAs answers a request as if it had come with by's token.
	ServeAs(by actor.Actor, w http.ResponseWriter, r *http.Request)
}
