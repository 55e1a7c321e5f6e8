package api

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

const awkwardText = "<a> & \"quotes\" \\ \x00\b\f\n\t\x7f \u2028 é 日本 🙂 \xff"

// fill gives every field a value, so that a field which is added later is compared too.
func fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0))
	case reflect.Struct:
		for _, field := range value.Fields() {
			fill(field)
		}
	case reflect.Map:
		value.Set(reflect.ValueOf(column.Object{awkwardText: []any{1.5, nil, map[string]any{"a": true}}}))
	case reflect.String:
		value.SetString(awkwardText)
	case reflect.Bool:
		value.SetBool(true)
	default:
		value.SetInt(1_700_000_000_012)
	}
}

func TestAListOfTasksIsEncodedAsAnyOtherReplyWouldBe(t *testing.T) {
	t.Parallel()
	var full task.Issue
	fill(reflect.ValueOf(&full).Elem())
	for _, tasks := range [][]task.Issue{{}, {full, {}, {ActiveRun: &task.ActiveRun{}}}, slices.Repeat([]task.Issue{full}, 100)} {
		var quick, standard bytes.Buffer
		var got, want any
		for _, err := range []error{
			encodeReply(&quick, tasks), huma.DefaultJSONFormat.Marshal(&standard, tasks),
			json.Unmarshal(quick.Bytes(), &got), json.Unmarshal(standard.Bytes(), &want),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got\n%swant\n%s", &quick, &standard)
		}
	}
}
