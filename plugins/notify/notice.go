package main

import (
	"regexp"
	"strings"
	"time"
)

// notice is an item of the inbox, as its event gives it, and the last two fields.
type notice struct {
	Kind       string    `json:"kind"`
	Identifier string    `json:"identifier"`
	Title      string    `json:"title"`
	Summary    string    `json:"summary"`
	Since      time.Time `json:"since"`
	Company    string    `json:"company"`
	Link       string    `json:"link,omitempty"`
}

func (n notice) heading() string { return strings.TrimSpace(n.Identifier + " " + n.Title) }

var (
	slackMarkup   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	discordMarkup = regexp.MustCompile("[\\\\*_~`|>#\\[\\]]")
)

// discordLimit is in characters, and leaves room for the link.
const discordLimit = 1900

// as keeps agents' words as text: a title cannot mention a whole channel, or hide a link.
func (n notice) as(format string) any {
	words := n.Company + " needs you: " + n.heading() + "\n" + n.Summary
	switch format {
	case "JSON":
		return n
	case "Discord":
		escaped := []rune(discordMarkup.ReplaceAllString(words, `\$0`))
		content := strings.TrimSpace(string(escaped[:min(len(escaped), discordLimit)]) + "\n" + n.Link)
		return map[string]any{"content": content, "allowed_mentions": map[string]any{"parse": []string{}}}
	default:
		return map[string]any{"text": strings.TrimSpace(slackMarkup.Replace(words) + "\n" + n.Link)}
	}
}
