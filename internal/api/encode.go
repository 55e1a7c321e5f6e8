package api

import (
	"io"

	"github.com/danielgtaylor/huma/v2"
	quickjson "github.com/segmentio/encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// encodeReply gives a list of tasks, which can run to megabytes, to an encoder that is twice as
// fast. Other replies stay with the standard one, whose every tag and rule it does not share.
func encodeReply(w io.Writer, body any) error {
	tasks, isList := body.([]task.Issue)
	if !isList {
		return huma.DefaultJSONFormat.Marshal(w, body)
	}
	encoder := quickjson.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(tasks)
}
