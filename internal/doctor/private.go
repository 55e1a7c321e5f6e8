package doctor

import (
	"context"
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// shortestPrivate keeps a variable set to "1" or "true" from being struck out of every line.
const shortestPrivate = 6

// privateQuery gives what people and agents wrote, the names made from it, and variables' values.
const privateQuery = `
SELECT title || char(10) || coalesce(description, '') FROM issues
UNION ALL SELECT body FROM comments
UNION ALL SELECT key || char(10) || coalesce(title, '') || char(10) || body FROM documents
UNION ALL SELECT original_filename FROM attachments
UNION ALL SELECT title || char(10) || coalesce(description, '') FROM routines
UNION ALL SELECT name || char(10) || branch FROM worktrees
UNION ALL SELECT name || char(10) || branch FROM stray_worktrees
UNION ALL SELECT value FROM agents, json_tree(adapter_config, '$.env') AS leaf WHERE leaf.type = 'text'
UNION ALL SELECT value FROM agents, json_tree(adapter_config, '$.headers') AS leaf WHERE leaf.type = 'text'
UNION ALL SELECT value FROM routines, json_tree(variables_json) AS leaf WHERE leaf.type = 'text' AND leaf.key = 'defaultValue'`

// privateValues returns every key and secret within reach, and each line of the user's own text
// that occurs in logged. What cannot be read is left to the scrubber's patterns.
func (d *Doctor) privateValues(ctx context.Context, logged []byte) []string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var values []string
	if d.Accounts.Keychain.Status(ctx).State == keychain.StateReady {
		for _, item := range d.readRecords(ctx).items {
			if value, err := d.Accounts.Keychain.Get(ctx, optional.Value(item.KeyID)); err == nil {
				values = append(values, value.Reveal())
			}
		}
	}
	// An index keeps this quick with months of tasks, where a search for each line would not be.
	index := suffixarray.New(logged)
	_ = d.read(ctx, func(tx *store.Tx) error {
		for written, err := range store.Rows(ctx, tx, func(row *string) []any { return []any{row} }, privateQuery) {
			if err != nil {
				return err
			}
			for line := range strings.Lines(written) {
				if line = strings.TrimSpace(line); len(line) >= shortestPrivate && index.Lookup([]byte(line), 1) != nil {
					values = append(values, line)
				}
			}
		}
		return nil
	})
	slices.Sort(values)
	return slices.Compact(values)
}
