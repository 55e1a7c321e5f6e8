package transfer_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// BenchmarkTenThousandTasks carries a company whose tasks each have a description, a parent and two comments.
func BenchmarkTenThousandTasks(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	contents := pack.Package{Company: pack.Company{Page: pack.Page{Name: "Orchard"}}, Agents: []pack.Agent{{Page: pack.Page{Slug: "wren", Name: "Wren"}}}}
	for n := range 10_000 {
		page := pack.Page{Slug: fmt.Sprint("task-", n), Name: fmt.Sprint("Prune tree ", n), Text: strings.Repeat("Cut above a bud. ", 20)}
		contents.Tasks = append(contents.Tasks, pack.Task{
			Work: pack.Work{Page: page, Assignee: "wren", Status: "done"}, Parent: fmt.Sprint("task-", (n+9)/10-1),
			Comments: []pack.Comment{{Body: "Is it dormant?", AuthorType: "user"}, {Body: "Yes.", Author: "wren"}},
		})
	}
	files, err := pack.Render(contents)
	must(err)
	var archive bytes.Buffer
	must(files.WriteZip(&archive, "orchard"))
	dir := datadir.Dir(b.TempDir())
	request := transfer.ImportRequest{Source: transfer.Source{Type: "path", Path: filepath.Join(string(dir), "orchard.zip")}}
	must(os.WriteFile(request.Source.Path, archive.Bytes(), 0o600))
	data, err := store.Open(b.Context(), dir.Database())
	must(err)
	defer data.Close()
	service := &transfer.Service{Store: data, Dir: dir, Accounts: &work.Accounts{Store: data}}

	imported, err := service.Import(b.Context(), actor.Board(), request)
	must(err)
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			_, err := service.Import(b.Context(), actor.Board(), request)
			must(err)
		}
	})
	b.Run("export", func(b *testing.B) {
		for b.Loop() {
			_, err := service.Export(b.Context(), actor.Board(), imported.Company.ID, transfer.ExportRequest{Include: transfer.Include{Issues: new(true)}})
			must(err)
		}
	})
}
