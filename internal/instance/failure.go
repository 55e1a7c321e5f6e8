package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// The codes of the failures that are neither the folder's nor the database's.
const (
	CodePortInUse = "port_in_use"
	CodeUnknown   = "unknown"
)

// Failure is why an instance cannot start, worded for the user.
type Failure struct { //nolint:errname // It is first of all what a window or a terminal shows.
	// Code is one of the Code constants of this package, datadir, store or backup.
	Code string
	// Cause and Step are whole sentences: what is wrong, and what to do next.
	Cause, Step string
	// Backup is on offer in place of a damaged database, or nil. Restore takes its Path.
	Backup *backup.Backup

	err error
}

func (f *Failure) Error() string { return strings.TrimSpace(f.Cause + " " + f.Step) }
func (f *Failure) Unwrap() error { return f.err }

// Explain words any error that kept the instance of dataDir from starting.
func Explain(ctx context.Context, dataDir string, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	folder, _ := filepath.Abs(dataDir) // Without a working folder, the message only lacks the path.
	known, ok := errors.AsType[*fault.Error](store.Explain(folder, err))
	if !ok {
		return &Failure{
			Code: CodeUnknown, Cause: fmt.Sprintf("Paperclip Desktop could not start: %v.", err), err: err,
			Step: "Try again. If it keeps happening, the doctor command may show why.",
		}
	}
	step, _ := known.Details["step"].(string)
	failure := &Failure{Code: cmp.Or(known.Code, CodeUnknown), Cause: strings.TrimSuffix(known.Message, " "+step), Step: step, err: known}
	if failure.Code != store.CodeDamaged {
		return failure
	}
	failure.Step = "There is no usable backup in the data folder. Restore one from elsewhere, or move the folder aside to start afresh."
	if failure.Backup = (backup.Shelf{Dir: datadir.Dir(folder)}).Latest(ctx); failure.Backup != nil {
		failure.Step = fmt.Sprintf("Restore the backup of %s. Later changes will be missing, and the damaged files are kept.",
			failure.Backup.CreatedAt.Time().Local().Format("2 January 2006 at 15:04"))
	}
	return failure
}

// InspectFolder returns the Failure that Start would meet in the folder itself, or nil. It changes
// nothing, and does not mind a folder that is in use: see datadir.Dir.Holder.
func InspectFolder(ctx context.Context, dataDir string) (datadir.Dir, *Failure) {
	dir, err := datadir.Inspect(dataDir)
	if err != nil {
		return dir, Explain(ctx, dataDir, err)
	}
	return dir, nil
}

// InspectDatabase returns the database's format, which is zero if there is none yet, or the
// Failure that Start would meet in it. It changes nothing, and an app may be running.
func InspectDatabase(ctx context.Context, dir datadir.Dir) (format int64, _ *Failure) {
	format, err := backup.Shelf{Dir: dir}.Inspect(ctx)
	if err != nil {
		return format, Explain(ctx, string(dir), err)
	}
	return format, nil
}
