package backup_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// BenchmarkLargeFolder works on 10,000 tasks with 600 words each.
func BenchmarkLargeFolder(b *testing.B) {
	ctx, shelf := b.Context(), backup.Shelf{Dir: datadir.Dir(b.TempDir())}
	data := must(store.Open(ctx, shelf.Dir.Database()))
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 20_000)
	must(0, data.Write(ctx, func(tx *store.Tx) error {
		owner := must(company.Create(ctx, tx, actor.Board(), company.NewCompany{Name: "Lantern Maps"}))
		for n := range 10_000 {
			var text []byte
			for range 600 {
				text = fmt.Appendf(text, "word%d ", words.Uint64())
			}
			must(task.Create(ctx, tx, actor.Board(), owner.ID, task.NewIssue{Title: fmt.Sprint("Task ", n), Description: new(string(text))}))
		}
		return nil
	}))
	must(0, data.Close())
	size := must(os.Stat(shelf.Dir.Database())).Size()
	taken := must(shelf.Take(ctx, backup.Uploaded))
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"check after a clean exit", func() { must(store.Check(ctx, shelf.Dir.Database())) }},
		{"check after a crash", func() { must(store.Inspect(ctx, shelf.Dir.Database())) }},
		{"backup", func() { must(shelf.Take(ctx, backup.Manual)) }},
		{"restore", func() { must(must(shelf.Stage(ctx, taken.Path)).Commit(ctx)) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.do()
			}
			b.ReportMetric(float64(size>>20), "MB-of-database")
		})
	}
}
