package claude

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestAPlansRepliesAreMeteredAsTheyArriveAndOnlyOnce(t *testing.T) {
	t.Parallel()
	var metered []adapter.Usage
	watched := newPlan(func(event adapter.Event) { metered = append(metered, *event.Usage) })
	read := func(line string, want ...adapter.Usage) {
		t.Helper()
		var event record
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		metered = nil
		if watched.read(event); !slices.Equal(metered, want) {
			t.Errorf("%s\nmetered %+v, want %+v", line, metered, want)
		}
	}
	reply := `{"type":"assistant","message":{"id":"1","model":"large","usage":{"input_tokens":100,"output_tokens":1}}}`
	read(reply, adapter.Usage{Model: "large", Tokens: provider.Usage{Input: 100, Output: 1}})
	read(reply)
	read(`{"type":"result","model_usage_since_last_result":{"large[1m]":{"inputTokens":100,"outputTokens":50},"small":{"inputTokens":7}}}`,
		adapter.Usage{Model: "large[1m]", Tokens: provider.Usage{Output: 49}}, adapter.Usage{Model: "small", Tokens: provider.Usage{Input: 7}})
}
