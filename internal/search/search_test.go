package search_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fulltext"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/search"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// find returns the addresses of the results, in order, from the task's number on.
func (o office) find(text string) (addresses []string) {
	o.Helper()
	o.read(func(tx *store.Tx) error {
		response, err := search.Find(o.Context(), tx, board, o.companyID, search.Request{Text: text, Scope: "all", Limit: 50})
		for _, result := range response.Results {
			address, _, _ := strings.Cut(strings.TrimPrefix(result.Href, "/LAN/issues/LAN-"), "-")
			addresses = append(addresses, address)
		}
		return err
	})
	return addresses
}

func (o office) finds(want map[string]string) {
	o.Helper()
	for text, addresses := range want {
		if got := strings.Join(o.find(text), " "); got != addresses {
			o.Errorf("%q finds %q, want %q", text, got, addresses)
		}
	}
}

func TestAnyTypedTextFindsWhatItShould(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	for _, title := range []string{
		"Plan the café", "修复登录页面的错误", "地図を描く", "Rotate refreshToken", "Port it to C++", "Planets OR moons", "Follow up LAN-1", "로그인을 고치기", "Ship 🚀 100%",
	} {
		o.add(task.NewIssue{Title: title})
	}
	o.add(task.NewIssue{Title: "Other", Description: new("The plan, before\x00after")})
	o.finds(map[string]string{
		"plan": "1 6 10", "CAFE\u0301": "1", "caf pla": "1", `"the plan"`: "10", `"plan the"`: "1", `"plan" moons`: "",
		"登": "2", "登录": "2", "录登": "", "地図": "3", "로그인": "8", "token": "4", "refreshtok": "4", "c++": "5", "c#": "",
		"OR": "6", "moons OR café": "", "-moons": "6", "moons*)": "6", "lan-1": "1 7 10", "#3": "3", "🚀": "9", "%": "9", "after": "10", "": "",
	})
}

func TestTheIndexFollowsEditsAndDeletions(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ctx := t.Context()
	o.add(task.NewIssue{Title: "alder", Description: new("birch"), InitialPlan: "cedar"})
	o.add(task.NewIssue{Title: "rowan", InitialPlan: "spruce"})
	o.write(func(tx *store.Tx) error {
		_, first := task.AddComment(ctx, tx, board, "LAN-1", task.NewComment{Body: "elm"})
		_, second := task.AddComment(ctx, tx, board, "LAN-2", task.NewComment{Body: "teak"})
		return errors.Join(first, second)
	})
	o.finds(map[string]string{"alder birch": "1", "cedar": "1#document", "elm": "1#comment"})

	o.write(func(tx *store.Tx) error {
		_, updateErr := task.Update(ctx, tx, board, "LAN-1", task.Change{Title: new("fir"), Description: optional.To[string](nil)})
		plan, planErr := task.Document(ctx, tx, board, "LAN-1", "plan")
		_, err := task.PutDocument(ctx, tx, board, "LAN-1", "plan", task.NewRevision{Title: new("gum"), Body: "hazel", BaseRevisionID: plan.LatestRevisionID})
		return errors.Join(updateErr, planErr, err)
	})
	o.exec("UPDATE comments SET body = 'larch' WHERE body = 'elm'")
	o.finds(map[string]string{"alder": "", "birch": "", "cedar": "", "elm": "", "fir": "1", "gum hazel": "1#document", "larch": "1#comment"})

	o.exec("DELETE FROM comments WHERE body = 'larch'; DELETE FROM documents WHERE title = 'gum'")
	o.finds(map[string]string{"larch": "", "hazel": "", "fir": "1"})
	o.exec("UPDATE issues SET hidden_at = 1 WHERE title = 'fir'")
	o.finds(map[string]string{"fir": "", "LAN-1": "", "teak": "2#comment", "spruce": "2#document"})

	o.exec("DELETE FROM companies; INSERT INTO search_index (search_index) VALUES ('integrity-check')")
	o.read(func(tx *store.Tx) error {
		var left int
		err := tx.SQL.QueryRowContext(ctx, "SELECT (SELECT count(*) FROM search_index) + (SELECT count(*) FROM search_entries)").Scan(&left)
		if left != 0 {
			t.Errorf("%d rows of the index outlive their company", left)
		}
		return err
	})
}

// The index and the matcher that makes snippets are two implementations, so each checks the other.
func TestNoInputFailsAndEveryTextFindsItself(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	random := rand.New(rand.NewPCG(5, 5)) //nolint:gosec // It must repeat.
	pieces := strings.Split(`"|"|'|*|-|+|#|^|:|(|)|\|%|_|“| | | |OR|AND|NOT|NEAR/3|body:|LAN-|12|a|aB|É|ß|İ|登|录|ｶﾞ|한|ก|ั|ﷺ|½|§|👩‍💻|`+"\x00|\n|\u0301|\u202e|\u200d|\xff", "|")
	typed := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			if random.IntN(5) == 0 {
				text.WriteRune(random.Int32N(0x20000))
			} else {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
		}
		return text.String()
	}
	var texts []string
	for range 40 {
		texts = append(texts, strings.ToValidUTF8(typed(40), ""))
		o.add(task.NewIssue{Title: "Sample", Description: &texts[len(texts)-1]})
	}
	for i, text := range texts {
		if unquoted := strings.NewReplacer(`"`, " ", "“", " ").Replace(text); !fulltext.Parse(unquoted).Empty() && !slices.Contains(o.find(unquoted), strconv.Itoa(i+1)) {
			t.Errorf("%q does not find itself", text)
		}
	}
	for round := range 150 {
		text := typed(1 + round%30)
		found := o.find(text)
		for i, description := range texts {
			if fulltext.Parse(text).FoundIn(description) && !slices.Contains(found, strconv.Itoa(i+1)) {
				t.Errorf("%q misses %q", text, description)
			}
		}
		o.read(func(tx *store.Tx) error {
			_, err := task.List(t.Context(), tx, board, o.companyID, task.Filter{Criteria: task.Criteria{Text: text}, Limit: 1})
			return err
		})
	}
}
