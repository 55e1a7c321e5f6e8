package tool

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

type deliverable struct {
	Keyed
	ContentRef  string `json:"contentRef" minLength:"1" maxLength:"2000" doc:"The file's path, relative to your working folder."`
	Filename    string `json:"filename" minLength:"1" maxLength:"255" doc:"The name that it is downloaded under."`
	Title       string `json:"title" minLength:"1" maxLength:"500"`
	ContentType string `json:"contentType" minLength:"1" maxLength:"200" doc:"Such as text/csv."`
	ByteSize    int64  `json:"byteSize" minimum:"0"`
	Sha256      string `json:"sha256" pattern:"^[0-9a-fA-F]{64}$" doc:"The file's SHA-256, in hexadecimal."`
}

// errRepeated undoes an attachment whose twin, sent at the same time, committed first.
var errRepeated = errors.New("the call was repeated")

func registerDeliverable(ctx context.Context, call *Call, in deliverable) (any, error) {
	result, err := call.replay(call.Run, in)
	if err != nil || result != nil {
		return result, err
	}
	mediaType, _, err := mime.ParseMediaType(in.ContentType)
	if err != nil || !strings.Contains(mediaType, "/") {
		return nil, invalid("contentType must be a media type, such as text/plain.")
	}
	if strings.ContainsAny(in.Filename, `/\`) || strings.ContainsFunc(in.Filename, unicode.IsControl) {
		return nil, invalid("filename must be a plain name, with no folder.")
	}
	file, err := call.openInWorkspace(ctx, in.ContentRef)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	// The copy is what is checked, since the agent can still change the original.
	accept := func(tx *store.Tx, copied task.Attachment) (err error) {
		if err := call.admit(ctx, tx); err != nil {
			return err
		}
		if result, err = call.replay(call.Run, in); err != nil || result != nil {
			return cmp.Or(err, errRepeated)
		}
		if copied.ByteSize != in.ByteSize || !strings.EqualFold(copied.Sha256, in.Sha256) {
			return invalid("The file has %d bytes and the SHA-256 %s, which is not what you sent. If it is the right file, call again with those.", copied.ByteSize, copied.Sha256)
		}
		result = object{
			"disposition": disposition(false), "attachmentId": copied.ID, "ref": "deliverable:" + copied.ID,
			"title": in.Title, "filename": copied.OriginalFilename, "downloadPath": copied.DownloadPath,
		}
		return call.keep(ctx, tx, in, result)
	}
	upload := task.Upload{Name: in.Filename, ContentType: mediaType, Content: file, Accept: accept}
	if _, err := task.Attach(ctx, call.server.Store, call.server.Dir, call.By, call.By.CompanyID, call.Task.ID, upload); err != nil && !errors.Is(err, errRepeated) {
		return nil, err
	}
	return result, nil
}

func (c *Call) openInWorkspace(ctx context.Context, name string) (io.ReadCloser, error) {
	if c.server.ReadRemote != nil && filepath.IsLocal(name) {
		if content, remote, err := c.server.ReadRemote(ctx, c.Run.ID, name); remote && err != nil {
			return nil, invalid("%q cannot be read: %v.", text.Clip(name, 200), err)
		} else if remote {
			return io.NopCloser(bytes.NewReader(content)), nil
		}
	}
	return openPlain(optional.Value(c.Run.Folder), name)
}

// openPlain opens an ordinary file under folder, by a relative path with no ".." and no symbolic link.
func openPlain(folder, name string) (*os.File, error) {
	shown := text.Clip(name, 200)
	if !filepath.IsLocal(name) || slices.Contains(strings.Split(name, "/"), "..") {
		return nil, invalid("%q must be a path relative to your working folder, without \"..\".", shown)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "The run's folder cannot be opened: %v.", cause(err))
	}
	defer func() { _ = root.Close() }()
	for part := filepath.Clean(name); part != "."; part = filepath.Dir(part) {
		if info, err := root.Lstat(part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, invalid("%q is a symbolic link. Copy the file into your working folder, and name the copy.", text.Clip(part, 200))
		}
	}
	// Opening a named pipe would otherwise wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, invalid("%q cannot be read: %v.", shown, cause(err))
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, invalid("%q is not an ordinary file. Put a folder into an archive first.", shown)
	}
	return file, nil
}

// cause drops the operation and path from a file's error.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
