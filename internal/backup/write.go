package backup

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

const (
	// partialPrefix begins the name of anything that is still being written, as in atomicfile.
	partialPrefix = ".partial-"
	// maxSnapshots bounds how often deletions can make a backup look at the database again.
	maxSnapshots = 10

	listAttachments = "SELECT id FROM attachments"
	listAgents      = "SELECT id FROM agents"
)

// Write backs up dir to file, which appears whole or not at all. An app may be using the folder
// meanwhile. Nothing is written to dir, so a full or read-only one can still be saved elsewhere.
func Write(ctx context.Context, dir datadir.Dir, version, file string) (Contents, error) {
	if (Shelf{Dir: dir}).restoring() {
		return Contents{}, fault.New(fault.Conflict, "A restore into %s has not finished. Start the app, which finishes it, and try again.", dir)
	}
	if info, err := os.Stat(dir.Database()); err != nil || info.Size() == 0 {
		return Contents{}, fault.New(fault.NotFound, "There is no database to back up in %s.", dir)
	}
	contents, err := write(ctx, dir, version, file)
	if store.IsDamage(err) {
		return contents, store.Damaged(fmt.Sprintf("The database in %s is damaged, so it was not backed up.", dir))
	}
	return contents, store.Explain(filepath.Dir(file), cmp.Or(ctx.Err(), err))
}

func write(ctx context.Context, dir datadir.Dir, version, file string) (Contents, error) {
	live, err := store.Look(dir.Database())
	if err != nil {
		return Contents{}, err
	}
	defer live.Close()
	if err := requireRoom(ctx, live, filepath.Dir(file)); err != nil {
		return Contents{}, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(file), partialPrefix)
	if err != nil {
		return Contents{}, err
	}
	defer os.RemoveAll(scratch)
	out, err := os.OpenFile(filepath.Join(scratch, "backup.zip"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return Contents{}, err
	}
	defer out.Close()
	w := &writer{dir: dir, live: live, zip: zip.NewWriter(out), snapshot: filepath.Join(scratch, databaseName)}
	w.manifest = manifest{Product: product, Layout: layout, Contents: Contents{Version: version}, Files: map[string]entry{}}
	if err := w.fill(ctx); err != nil {
		return Contents{}, err
	}
	if err := errors.Join(w.zip.Close(), out.Sync()); err != nil {
		return Contents{}, err
	}
	return w.Contents, move(out.Name(), file)
}

// requireRoom refuses a backup into folder that could fill its disk, and so stop the very work that it is for.
func requireRoom(ctx context.Context, live *store.View, folder string) error {
	needed, err := number(ctx, live, `SELECT 2 * page_count * page_size + (SELECT coalesce(sum(byte_size), 0) FROM attachments)
		FROM pragma_page_count, pragma_page_size`)
	return cmp.Or(err, datadir.RequireSpace(folder, needed))
}

type writer struct {
	manifest
	dir      datadir.Dir
	live     *store.View
	zip      *zip.Writer
	snapshot string
}

// fill makes the files agree with the database without holding up any write. If a record was
// deleted before its files were reached, it takes a later snapshot and adds what is new in that.
func (w *writer) fill(ctx context.Context) error {
	w.zip.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	for attempt, agrees := 1, false; !agrees; attempt++ {
		if attempt > maxSnapshots {
			return fault.New(fault.Conflict, "Files are being deleted faster than they can be backed up. Try again in a moment.")
		}
		w.CreatedAt = column.At(time.Now())
		err := cmp.Or(os.RemoveAll(w.snapshot), w.live.CopyTo(ctx, w.snapshot))
		if err == nil {
			agrees, err = w.addFiles(ctx)
		}
		if err != nil {
			return err
		}
	}
	if err := w.describe(ctx); err != nil {
		return err
	}
	if err := w.add(ctx, os.DirFS(filepath.Dir(w.snapshot)), databaseName, databaseName); err != nil {
		return err
	}
	out, err := w.zip.CreateHeader(&zip.FileHeader{Name: manifestName, Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(w.manifest)
}

func (w *writer) addFiles(ctx context.Context) (agrees bool, err error) {
	snapshot, err := store.Look(w.snapshot)
	if err != nil {
		return false, err
	}
	defer snapshot.Close()
	attachments, attachmentsErr := snapshot.Column(ctx, listAttachments)
	agents, err := snapshot.Column(ctx, listAgents)
	if err := cmp.Or(attachmentsErr, err); err != nil {
		return false, err
	}
	var missing []string
	for _, id := range attachments {
		if err := w.add(ctx, os.DirFS(w.dir.Attachments()), id, "attachments/"+id); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, id)
		} else if err != nil {
			return false, err
		}
	}
	for _, id := range agents {
		if err := w.addInstructions(ctx, id); err != nil {
			return false, err
		}
	}
	w.MissingFiles = len(missing)
	lostBefore, attachmentsErr := w.stillRecorded(ctx, listAttachments, missing)
	sameAgents, err := w.stillRecorded(ctx, listAgents, agents)
	return lostBefore && sameAgents, cmp.Or(attachmentsErr, err)
}

func (w *writer) stillRecorded(ctx context.Context, list string, ids []string) (bool, error) {
	present, err := w.live.Column(ctx, list)
	slices.Sort(present)
	return !slices.ContainsFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(present, id)
		return !found
	}), err
}

// addInstructions follows no link, since one could lead to a key.
func (w *writer) addInstructions(ctx context.Context, agentID string) error {
	root, err := os.OpenRoot(w.dir.Instructions(agentID))
	if err != nil {
		return unlessGone(err)
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, found fs.DirEntry, err error) error {
		switch {
		case !utf8.ValidString(name): // The app can neither show nor read such a file.
			return nil
		case err == nil && found.Type().IsRegular() && !strings.HasPrefix(found.Name(), partialPrefix):
			err = w.add(ctx, root.FS(), name, path.Join("agents", agentID, "instructions", name))
		}
		return unlessGone(err)
	})
}

func (w *writer) add(ctx context.Context, from fs.FS, source, name string) error {
	if _, added := w.Files[name]; added {
		return nil
	}
	file, err := from.Open(source)
	if errors.Is(err, fs.ErrPermission) {
		return fault.New(fault.Refused, "%s in %s cannot be read, so no backup was taken. Give yourself permission to read it.", name, w.dir)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	out, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()})
	if err != nil {
		return err
	}
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(out, digest), interruptible{ctx, file})
	w.Files[name] = entry{Size: size, SHA256: hex.EncodeToString(digest.Sum(nil)), Executable: info.Mode()&0o100 != 0}
	return err
}

// describe also verifies the snapshot, so that a damaged backup never pushes a sound one out.
func (w *writer) describe(ctx context.Context) error {
	snapshot, err := store.Look(w.snapshot)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	var formatErr, tasksErr error
	w.Format, formatErr = snapshot.Format(ctx)
	w.Tasks, tasksErr = number(ctx, snapshot, "SELECT count(*) FROM issues")
	names, err := snapshot.Column(ctx, "SELECT name FROM companies ORDER BY created_at")
	w.Companies = append([]string{}, names...)
	return cmp.Or(snapshot.Verify(ctx), formatErr, tasksErr, err)
}

func number(ctx context.Context, view *store.View, query string) (int64, error) {
	values, err := view.Column(ctx, query)
	if err != nil || len(values) == 0 {
		return 0, cmp.Or(err, sql.ErrNoRows)
	}
	return strconv.ParseInt(values[0], 10, 64)
}
