package fleet

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// decodeConfig refuses a setting that into does not have, since it would be stored and do nothing.
// Its faults never repeat a value, which may be a key.
func decodeConfig(config column.Object, into any) error {
	encoded, err := json.Marshal(config)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(into); err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.String: "text", reflect.Int: "a whole number", reflect.Bool: "true or false", reflect.Slice: "a list"}
		return fault.New(fault.Invalid, "The setting %s must be %s.", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wanted[wrong.Type.Kind()])
	}
	return fault.New(fault.Invalid, "This kind of environment has no setting %s.", text.Line(strings.TrimPrefix(err.Error(), "json: unknown field "), 100))
}
