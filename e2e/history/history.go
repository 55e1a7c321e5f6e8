// Package history makes a company with a year of work behind it, and lists what its screens ask
// for. The benchmark times those requests, and a test reads their query plans.
package history

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

//go:embed seed.sql
var seed string

// A Kind is the start of the ids of one kind of record, as seed.sql writes them.
type Kind int

// The kinds that routes name.
const (
	Company Kind = iota + 1
	Agent
	Project
	Goal
	Label
	Task
)

// ID returns the id of the kind's nth record. Tasks are numbered from 1, and the rest from 0.
func (k Kind) ID(n int) string { return fmt.Sprintf("%08d-0000-7000-8000-%012d", k, n) }

// Seed creates a database with one company that has this many tasks.
func Seed(ctx context.Context, file string, tasks int) error {
	data, err := store.Open(ctx, file)
	if err != nil {
		return err
	}
	return errors.Join(data.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(ctx, seed, tasks, tx.Now, sentences(min(tasks, 10_000)))
		return err
	}), data.Close())
}

// sentences returns a JSON array of texts whose words are as unevenly common as those of prose.
func sentences(count int) string {
	common := []string{"the", "login", "page", "fix", "invoice", "café", "登录页面", "export", "review", "map"}
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 50_000) //nolint:gosec // It must repeat.
	texts := make([]string, count)
	for i := range texts {
		for range 24 {
			if rank := ranks.Uint64(); rank < uint64(len(common)) {
				texts[i] += common[rank] + " "
			} else {
				texts[i] += strconv.FormatUint(rank*2654435761%(1<<30), 36) + " "
			}
		}
	}
	return `["` + strings.Join(texts, `","`) + `"]`
}
