package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestATitleStaysText(t *testing.T) {
	t.Parallel()
	hostile := notice{Company: "Acme", Identifier: "ACM-1", Title: "<!channel> [here](x) @everyone", Summary: "Go on?", Link: "paperclip-desktop://task/ACM-1"}
	if got := hostile.as("").(map[string]any)["text"]; got != "Acme needs you: ACM-1 &lt;!channel&gt; [here](x) @everyone\nGo on?\npaperclip-desktop://task/ACM-1" {
		t.Errorf("Slack gets %q", got)
	}
	hostile.Summary = strings.Repeat("é", 3000)
	encoded, err := json.Marshal(hostile.as("Discord"))
	if got := string(encoded); err != nil || !strings.Contains(got, `"parse":[]`) || !strings.Contains(got, `\\[here\\]`) || strings.Count(got, "é") > discordLimit {
		t.Errorf("Discord gets %s, %v", got, err)
	}
}
