package fulltext_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fulltext"
)

func TestTermsAreFolded(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Été, e\u0301te\u0301":  "ete ete §44",
		"Straße Łódź Øl İzmir":  "strasse lodz ol izmir",
		"ΟΔΌΣ οδός Ёж":          "οδοσ οδοσ еж",
		"ＡＣＭＥ－１２ ﬁle":           "acme 12 file §45",
		"修复login页 ｶﾞｲﾄﾞ":        "修 复 login 页 ガ イ ド",
		"كَتَبَ किताब":          "كتب किताब",
		"refreshToken C++":      "refreshtoken c §43s token §43",
		"hy\u00adphen a\x00b 🚀": "hyphen a b 🚀",
	} {
		if got := strings.TrimSpace(fulltext.Terms(text)); got != want {
			t.Errorf("%q has the terms %q, want %q", text, got, want)
		}
	}
}

func TestTypedTextHasNoOperators(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		`a OR b NEAR/2 -c`:     `"a*" "or*" "b*" "near 2*" "c*"`,
		`body:x* (y) ^z`:       `"body x*" "y*" "z*"`,
		`“red fox” "still typ`: `"red fox" "still typ*"`,
		`登录 %`:                 `"登 录"`,
		`*"`:                   `"§42" "§34"`,
		" \t":                  "",
	} {
		if got := fulltext.Parse(typed).Match(); got != want {
			t.Errorf("%q is read as %s, want %s", typed, got, want)
		}
	}
}

func TestExcerptsMarkTheTextAsWritten(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("and so on ", 40)
	for _, c := range []struct{ typed, text, start, marked string }{
		{"cafe cre", "🚀 Le  Café\n\ncrème", "🚀 Le Café crème", "Café|crème"},
		{"登录", "修复登录页面", "修复登录页面", "登录"},
		{"token", filler + "a refreshToken " + filler, "…so on and", "Token"},
		{`"so on and" on`, "so on and on", "so on and on", "so on and|on"},
		{"team", "## **Plans**\n| Team | 9 |\n|---|---|\n`x`", "Plans Team | 9 x", "Team"},
		{"*", "a **b**", "a **b**", "**|**"},
		{"x", strings.Repeat("é", 400), "éé", ""},
	} {
		query := fulltext.Parse(c.typed)
		excerpt := query.Excerpt(c.text)
		var marked []string
		for _, at := range query.Highlights(excerpt) {
			marked = append(marked, string(utf16.Decode(utf16.Encode([]rune(excerpt))[at.Start:at.End])))
		}
		if !strings.HasPrefix(excerpt, c.start) || len(excerpt) > 250 || strings.Join(marked, "|") != c.marked {
			t.Errorf("%q gives the excerpt %q with %q marked", c.typed, excerpt, marked)
		}
	}
}
