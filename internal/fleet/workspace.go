package fleet

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
)

// workspace is a run's folder on its way out and back. While it is out, a record on this computer
// says what was sent, so that work which a lost link left there is fetched before the next run.
type workspace struct {
	outpost.Pair
	record  string
	request site.Request
	base    outpost.Snapshot
	notes   []string
}

func (w *workspace) send(ctx context.Context) (err error) {
	if content, err := os.ReadFile(w.record); err == nil && gob.NewDecoder(bytes.NewReader(content)).Decode(&w.base) == nil {
		w.request.Notice("Fetching what the last run left there…")
		if err := w.pull(ctx); err != nil {
			return err
		}
	}
	w.request.Notice("Sending the workspace…")
	if w.base, err = w.Push(ctx); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(w.base); err != nil {
		return err
	}
	root, err := datadir.OpenRoot(filepath.Dir(w.record))
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = atomicfile.Write(root, filepath.Base(w.record), &encoded)
	return err
}

func (w *workspace) bringBack(ctx context.Context) ([]string, error) {
	err := w.pull(ctx)
	return w.notes, err
}

func (w *workspace) pull(ctx context.Context) error {
	const labelBytes = 8
	runID, name := w.request.Run.ID, w.request.Environment.Name
	free, _ := datadir.FreeSpace(w.Here) // Zero, where it is unknown, is no bound.
	returned, err := w.Pull(ctx, w.base, "remote-"+runID[len(runID)-labelBytes:], free-free/10)
	var conflicts []string
	for _, conflict := range returned.Conflicts {
		if conflict.Aside == "" {
			conflicts = append(conflicts, code(conflict.Path))
		} else {
			conflicts = append(conflicts, code(conflict.Path)+", whose other version is "+code(conflict.Aside))
		}
	}
	refused := make([]string, len(returned.Refused))
	for at, link := range returned.Refused {
		refused[at] = code(link)
	}
	w.list(fmt.Sprintf("These changed both on this computer and in “%s”. The ones here were kept:", name), conflicts)
	w.list(fmt.Sprintf("These links from “%s” lead outside the workspace, so they were not made here:", name), refused)
	if returned.Branch != "" {
		w.notes = append(w.notes, fmt.Sprintf("The repository here moved on during the run, so the commits made in “%s” are on the branch %s.", name, code(returned.Branch)))
	}
	if returned.Gone {
		w.notes = append(w.notes, fmt.Sprintf("An earlier run's files are no longer in “%s”, so whatever it had changed there is lost.", name))
	}
	if err != nil {
		return err
	}
	if err := os.Remove(w.record); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w *workspace) list(heading string, items []string) {
	const most = 20
	if len(items) > most {
		items = append(items[:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	if len(items) > 0 {
		w.notes = append(w.notes, heading+"\n\n- "+strings.Join(items, "\n- "))
	}
}

// code keeps a file's name as text in Markdown.
func code(name string) string {
	return "`" + strings.NewReplacer("`", "'", "\n", " ", "\r", " ").Replace(strings.ToValidUTF8(name, "?")) + "`"
}
