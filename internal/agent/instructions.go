package agent

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	defaultEntryFile = "AGENTS.md"
	maxPathBytes     = 200
)

// NewBundle holds a new agent's instruction files.
type NewBundle struct {
	EntryFile string            `json:"entryFile,omitempty" doc:"The file that every run is given. The default is AGENTS.md."`
	Files     map[string]string `json:"files" maxProperties:"200"`
}

func (b NewBundle) entryFile() string { return cmp.Or(b.EntryFile, defaultEntryFile) }

func (b NewBundle) validate() error {
	for name := range b.Files {
		if err := validatePath(name); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, clash := b.Files[folder]; clash {
				return fault.New(fault.Refused, "%q cannot be both a file and a folder.", folder)
			}
		}
	}
	return validatePath(b.entryFile())
}

func validatePath(name string) error {
	if !fs.ValidPath(name) || name == "." || len(name) > maxPathBytes || strings.ContainsAny(name, "\\\x00") {
		return fault.New(fault.Refused, "%q is not a path inside the agent's instructions.", name)
	}
	return nil
}

// Bundle lists an agent's instruction files, which are real files in the data folder.
type Bundle struct {
	AgentID   string       `json:"agentId"`
	Mode      string       `json:"mode" enum:"managed"`
	RootPath  string       `json:"rootPath"`
	EntryFile string       `json:"entryFile"`
	Editable  bool         `json:"editable"`
	Warnings  []string     `json:"warnings"`
	Files     []BundleFile `json:"files"`
}

// BundleFile describes one instruction file.
type BundleFile struct {
	Path        string `json:"path"`
	Size        int64  `json:"size"`
	Language    string `json:"language" enum:"markdown,text"`
	IsEntryFile bool   `json:"isEntryFile"`
}

// BundleFileContent is an instruction file with its text.
type BundleFileContent struct {
	BundleFile
	Content string `json:"content"`
}

// NewFile is an instruction file to write.
type NewFile struct {
	Path    string `json:"path" minLength:"1"`
	Content string `json:"content"`
}

// Instructions reads and writes instruction files. Its methods are for the board, the agent
// itself and those above it.
type Instructions struct{ Dir datadir.Dir }

func (i Instructions) within(row db.Agent, do func(*os.Root) error) error {
	root, err := datadir.OpenRoot(i.Dir.Instructions(row.ID))
	if err != nil {
		return err
	}
	return errors.Join(do(root), root.Close())
}

// Install writes a new agent's files. The entry file always exists, if only empty.
func (i Instructions) Install(row db.Agent, bundle *NewBundle) error {
	files := map[string]string{row.InstructionsEntryFile: ""}
	if bundle != nil {
		maps.Copy(files, bundle.Files)
	}
	return i.within(row, func(root *os.Root) error {
		for name, content := range files {
			if _, err := atomicfile.Write(root, name, strings.NewReader(content)); err != nil {
				return explain(name, err)
			}
		}
		return nil
	})
}

// Entry returns the text that every run of an agent is given.
func (i Instructions) Entry(row db.Agent) (string, error) {
	content, err := i.read(row, row.InstructionsEntryFile)
	if fault.KindOf(err) == fault.NotFound {
		return "", nil
	}
	return content, err
}

func (i Instructions) read(row db.Agent, name string) (string, error) {
	var content []byte
	err := i.within(row, func(root *os.Root) (err error) {
		content, err = root.ReadFile(name)
		return explain(name, err)
	})
	return string(content), err
}

// List returns the agent's bundle.
func (i Instructions) List(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (Bundle, error) {
	row, err := FindManaged(ctx, tx, by, ref)
	if err != nil {
		return Bundle{}, err
	}
	bundle := Bundle{
		AgentID: row.ID, Mode: "managed", RootPath: i.Dir.Instructions(row.ID), EntryFile: row.InstructionsEntryFile,
		Editable: true, Warnings: []string{}, Files: []BundleFile{},
	}
	err = i.within(row, func(root *os.Root) error {
		return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			if info, err := entry.Info(); err == nil {
				bundle.Files = append(bundle.Files, describeFile(row, name, info.Size()))
			}
			return nil
		})
	})
	return bundle, err
}

// Read returns one file.
func (i Instructions) Read(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, name string) (BundleFileContent, error) {
	row, err := findForFile(ctx, tx, by, ref, name)
	if err != nil {
		return BundleFileContent{}, err
	}
	content, err := i.read(row, name)
	return BundleFileContent{BundleFile: describeFile(row, name, int64(len(content))), Content: content}, err
}

// Write creates or replaces one file.
func (i Instructions) Write(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, file NewFile) (BundleFileContent, error) {
	row, err := findForFile(ctx, tx, by, ref, file.Path)
	if err != nil {
		return BundleFileContent{}, err
	}
	if err := log(ctx, tx, by, "agent.instructions_file_updated", row, column.Object{"path": file.Path}); err != nil {
		return BundleFileContent{}, err
	}
	written := BundleFileContent{BundleFile: describeFile(row, file.Path, int64(len(file.Content))), Content: file.Content}
	return written, i.within(row, func(root *os.Root) error {
		_, err := atomicfile.Write(root, file.Path, strings.NewReader(file.Content))
		return explain(file.Path, err)
	})
}

// Delete removes one file other than the entry file.
func (i Instructions) Delete(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, name string) error {
	row, err := findForFile(ctx, tx, by, ref, name)
	if err != nil {
		return err
	}
	if name == row.InstructionsEntryFile {
		return fault.New(fault.Refused, "%s is the entry file. It can be emptied, but not removed.", name)
	}
	if err := log(ctx, tx, by, "agent.instructions_file_deleted", row, column.Object{"path": name}); err != nil {
		return err
	}
	return i.within(row, func(root *os.Root) error { return explain(name, root.Remove(name)) })
}

func findForFile(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, name string) (db.Agent, error) {
	row, err := FindManaged(ctx, tx, by, ref)
	if err != nil {
		return row, err
	}
	return row, validatePath(name)
}

// explain turns the errors that a choice of name can cause into faults.
func explain(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.NotFound, "There is no instruction file %q.", name)
	case errors.Is(err, fs.ErrExist), errors.Is(err, syscall.EISDIR), errors.Is(err, syscall.ENOTDIR):
		return fault.New(fault.Refused, "%q clashes with a file or folder among the instructions.", name)
	default:
		return err
	}
}

func describeFile(row db.Agent, name string, size int64) BundleFile {
	file := BundleFile{Path: name, Size: size, Language: "text", IsEntryFile: name == row.InstructionsEntryFile}
	if strings.EqualFold(path.Ext(name), ".md") {
		file.Language = "markdown"
	}
	return file
}
