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
	return encodeTasks(w, tasks)
}

// partBytes is how much of a list is sent at a time, so that the client reads while the rest is encoded.
const partBytes = 64 << 10

func encodeTasks(w io.Writer, tasks []task.Issue) (err error) {
	part := append(make([]byte, 0, partBytes+partBytes/4), '[')
	for i := range tasks {
		if i > 0 {
			part = append(part, ',')
		}
		if part, err = quickjson.Append(part, &tasks[i], quickjson.SortMapKeys); err != nil {
			return err
		}
		if len(part) >= partBytes {
			if _, err := w.Write(part); err != nil {
				return err
			}
			part = part[:0]
		}
	}
	_, err = w.Write(append(part, "]\n"...))
	return err
}
