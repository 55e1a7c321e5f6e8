// Package backup writes a data folder's database, attachments and instructions to a zip archive,
// keeps a bounded number of those, and puts one back. Keys and sign-ins are never in an archive.
package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	manifestName = "backup.json"
	databaseName = "paperclip.db"
	product      = "paperclip-desktop"
	// layout changes when an archive is arranged in a way that earlier builds would misread.
	layout           = 1
	maxManifestBytes = 256 << 20
)

// CodeUnusable marks the refusal of an archive.
const CodeUnusable = "backup_unusable"

// Contents says what a backup holds.
type Contents struct {
	CreatedAt column.Time `json:"createdAt"`
	Version   string      `json:"version" doc:"Of the app that took it."`
	Format    int64       `json:"format" doc:"Of its database."`
	Companies []string    `json:"companies"`
	Tasks     int64       `json:"tasks"`
	// MissingFiles counts the attachments whose files had gone from the data folder already.
	MissingFiles int `json:"missingFiles"`
}

type manifest struct {
	Product string `json:"product"`
	Layout  int    `json:"layout"`
	Contents
	Files map[string]entry `json:"files"`
}

type entry struct {
	Size       int64  `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
}

// covered matches the only names that an archive may bring into a data folder.
var covered = regexp.MustCompile(`^(paperclip\.db|attachments/[^/]+|agents/[^/]+/instructions/(?s:.+))$`)

// archive is an open backup whose manifest is acceptable. Its files are yet to be checked.
type archive struct {
	manifest
	io.Closer
	label string
	files fs.FS
}

// openArchive also takes a backup that a browser has unpacked into a folder, or that was zipped
// again from there. label is what messages call it.
func openArchive(file, label string) (*archive, error) {
	a := &archive{label: label}
	if err := a.open(file); err != nil {
		return nil, err
	}
	if err := a.readManifest(); err != nil {
		_ = a.Close()
		return nil, err
	}
	return a, nil
}

func (a *archive) refuse(format string, args ...any) error {
	return fault.New(fault.Refused, "%s %s Nothing was changed.", a.label, fmt.Sprintf(format, args...)).WithCode(CodeUnusable)
}

func (a *archive) open(file string) error {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.NotFound, "There is no backup at %s.", file)
	case err == nil && info.IsDir():
		var root *os.Root
		if root, err = os.OpenRoot(file); err == nil {
			a.files, a.Closer = root.FS(), root
		}
	case err == nil && !info.Mode().IsRegular():
		return a.refuse("is not a file.")
	case err == nil:
		var zipped *zip.ReadCloser
		if zipped, err = zip.OpenReader(file); err == nil {
			a.files, a.Closer = zipped, zipped
			return a.checkNames(zipped)
		}
	}
	if errors.Is(err, fs.ErrPermission) {
		return a.refuse("cannot be read: you lack the permission.")
	}
	if err != nil {
		return a.refuse("is not a backup, or not all of one: it cannot be read as a zip archive.")
	}
	return nil
}

func (a *archive) checkNames(zipped *zip.ReadCloser) error {
	for _, file := range zipped.File {
		if !filepath.IsLocal(file.Name) {
			_ = zipped.Close()
			return a.refuse("holds %q, a path that leads out of it.", text.Clip(file.Name, 200))
		}
	}
	return nil
}

func (a *archive) readManifest() error {
	if _, err := fs.Stat(a.files, manifestName); err != nil {
		if wrapped, _ := fs.Glob(a.files, "*/"+manifestName); len(wrapped) == 1 {
			a.files, _ = fs.Sub(a.files, path.Dir(wrapped[0])) // Glob returns valid paths.
		}
	}
	file, err := a.files.Open(manifestName)
	if err != nil {
		return a.refuse("is not a backup: it has no %s. If it is a company's export, import it instead.", manifestName)
	}
	defer file.Close()
	err = json.NewDecoder(io.LimitReader(file, maxManifestBytes)).Decode(&a.manifest)
	_, hasDatabase := a.Files[databaseName]
	switch {
	case a.Product == product && (a.Layout > layout || a.Format > store.Format()):
		return a.tooNew()
	case err != nil || a.Product != product || !hasDatabase:
		return a.refuse("is damaged: its %s cannot be read.", manifestName)
	}
	for name, listed := range a.Files {
		if !fs.ValidPath(name) || !covered.MatchString(name) || listed.Size < 0 {
			return a.refuse("lists %q, a path that no backup holds.", text.Clip(name, 200))
		}
	}
	a.Companies = append([]string{}, a.Companies...)
	return nil
}

func (a *archive) tooNew() error {
	return a.refuse("was made by a newer Paperclip Desktop (%s). Install that version, or a later one, to restore it.", text.Clip(a.Version, 50))
}

// each hands use every file. Reading one to its end fails unless it matches the manifest.
func (a *archive) each(ctx context.Context, use func(name string, content io.Reader) error) error {
	for name, listed := range a.Files {
		file, err := a.files.Open(name)
		if err != nil {
			return a.refuse("is damaged: %s is missing from it.", name)
		}
		err = use(name, &checked{
			content: io.LimitReader(interruptible{ctx, file}, listed.Size+1), digest: sha256.New(), want: listed.SHA256,
			mismatch: a.refuse("is damaged: %s does not match its checksum.", name),
		})
		_ = file.Close()
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) verify(ctx context.Context) error {
	return a.each(ctx, func(_ string, content io.Reader) error {
		_, err := io.Copy(io.Discard, content)
		return err
	})
}

type checked struct {
	content  io.Reader
	digest   hash.Hash
	want     string
	mismatch error
}

func (c *checked) Read(buffer []byte) (int, error) {
	n, err := c.content.Read(buffer)
	c.digest.Write(buffer[:n])
	if err != nil && (!errors.Is(err, io.EOF) || hex.EncodeToString(c.digest.Sum(nil)) != c.want) {
		err = c.mismatch
	}
	return n, err
}

// interruptible keeps a large file from holding up the app's exit.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}
