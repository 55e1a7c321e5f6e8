package gateway

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func FuzzOutlineOfJSONIsJSON(f *testing.F) {
	f.Add(`{"a":[1,{"b":"]"}],"c":{"d":{"e":{"f":{"g":"}"}}}},"h":"\\\"\u00e9"}`)
	for padding := range 7 {
		f.Add(`{"long":"` + strings.Repeat("x", outlineStringMax-padding) + `\u00e9\\\"\n","after":1}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got outline
		got.write([]byte(text))
		if json.Valid([]byte(text)) && len(got.kept) < outlineMax && !json.Valid(got.kept) {
			t.Errorf("the outline is not JSON: %s", got.kept)
		}
	})
}

func FuzzMeterIgnoresHowAStreamIsDivided(f *testing.F) {
	f.Add("data: {\"type\":\"message_start\",\"message\":{\"usage\":{\"input_tokens\":3}}}\r\n\r\n: note\ndata:{\"type\":\"message_stop\"}\n\n", uint8(0))
	f.Add("data: {\"type\":\"a.delta\",\n"+"data: \"delta\":\"text\"} x\n\ndata: {\"type\":\"error\"}\n", uint8(3))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		whole := meter{dialect: provider.Messages, streamed: true}
		divided := whole
		whole.read([]byte(text))
		for piece := range slices.Chunk([]byte(text), int(size)+1) {
			divided.read(piece)
		}
		want, _ := whole.usage(func() question { return question{} })
		got, _ := divided.usage(func() question { return question{} })
		if got != want || divided.finished != whole.finished || min(got.Input, got.CacheRead, got.CacheWrite, got.CacheWrite1h, got.Output) < 0 {
			t.Errorf("got %+v, %t in pieces and %+v, %t whole", got, divided.finished, want, whole.finished)
		}
	})
}

func TestTheMeterHoldsLittleOfAnEndlessEvent(t *testing.T) {
	t.Parallel()
	for _, filler := range []string{"x", `"k":1,`, "{", "[", "\ndata:1"} {
		m := meter{dialect: provider.Responses, streamed: true}
		m.read([]byte("data: {" + strings.Repeat(filler, 4*outlineMax)))
		if held := len(m.value.kept) + len(m.field); held > outlineMax+len(dataField) {
			t.Errorf("%q: the meter holds %d bytes", filler, held)
		}
	}
}
