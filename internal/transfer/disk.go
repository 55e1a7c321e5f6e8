package transfer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// journalFile lists, in the data folder, the records whose files an import is writing.
const journalFile = "import-journal.json"

type journal struct {
	Agents      []string `json:"agents"`
	Attachments []string `json:"attachments"`
}

// pendingFiles is what an import's records need on disk.
type pendingFiles struct {
	journal
	instructions []instructions
	attachments  [][]byte
}

type instructions struct {
	owner  db.Agent
	bundle *agent.NewBundle
}

func (p *pendingFiles) addInstructions(owner db.Agent, bundle *agent.NewBundle) {
	p.Agents, p.instructions = append(p.Agents, owner.ID), append(p.instructions, instructions{owner, bundle})
}

func (p *pendingFiles) addAttachment(id string, content []byte) {
	p.Attachments, p.attachments = append(p.Attachments, id), append(p.attachments, content)
}

// write comes before the commit, and writes the journal before anything that it lists.
func (p *pendingFiles) write(dir datadir.Dir) error {
	listed, err := json.Marshal(p.journal)
	if err != nil {
		return err
	}
	if err := writeFiles(string(dir), []string{journalFile}, [][]byte{listed}); err != nil {
		return err
	}
	for _, files := range p.instructions {
		if err := (agent.Instructions{Dir: dir}).Install(files.owner, files.bundle); err != nil {
			return blame("Agent "+files.owner.Name, err)
		}
	}
	return writeFiles(dir.Attachments(), p.Attachments, p.attachments)
}

func writeFiles(folder string, names []string, contents [][]byte) error {
	if len(names) == 0 {
		return nil
	}
	root, err := datadir.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for at, name := range names {
		if _, err := atomicfile.Write(root, name, bytes.NewReader(contents[at])); err != nil {
			return err
		}
	}
	return nil
}

// Recover removes the files of an import that did not commit. Call it at start, in case the
// app was killed during one.
func (s *Service) Recover(ctx context.Context) {
	if err := s.undoUncommitted(ctx); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("files of a failed import may be left in the data folder", "error", err)
	}
}

func (s *Service) undoUncommitted(ctx context.Context) error {
	name := filepath.Join(string(s.Dir), journalFile)
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var listed journal
	if err := json.Unmarshal(content, &listed); err != nil {
		return err
	}
	err = s.Store.Read(ctx, func(tx *store.Tx) (failures error) {
		removeIfMissing := func(id, path string, lookup error) {
			if !store.Missing(lookup) {
				failures = cmp.Or(failures, lookup)
			} else if _, err := os.Lstat(path); err == nil && uuid.Validate(id) == nil {
				failures = cmp.Or(failures, os.RemoveAll(path))
			}
		}
		for _, id := range listed.Agents {
			_, err := tx.GetAgent(ctx, id)
			removeIfMissing(id, s.Dir.Agent(id), err)
		}
		for _, id := range listed.Attachments {
			_, err := tx.GetAttachment(ctx, id)
			removeIfMissing(id, filepath.Join(s.Dir.Attachments(), id), err)
		}
		return failures
	})
	if err != nil {
		return err
	}
	return os.Remove(name)
}
