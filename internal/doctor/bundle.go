package doctor

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/applog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/storage"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Bundle is a zip archive for someone who helps with a problem.
type Bundle struct {
	// Name is what to call the file.
	Name    string
	Content []byte
	Report  Report
}

// facts is the bundle's summary of the instance. A part that could not be read is null.
type facts struct {
	Versions map[string]string `json:"versions"`
	Settings map[string]any    `json:"settings"`
	Counts   map[string]int64  `json:"counts"`
	Space    []storage.Share   `json:"space"`
}

// countsQuery gives only figures, and names that the app itself defines.
const countsQuery = `
SELECT 'companies', count(*) FROM companies
UNION ALL SELECT 'projects', count(*) FROM projects
UNION ALL SELECT 'routines', count(*) FROM routines
UNION ALL SELECT 'secrets', count(*) FROM secrets
UNION ALL SELECT 'comments', count(*) FROM comments
UNION ALL SELECT 'attachments', count(*) FROM attachments
UNION ALL SELECT 'worktrees', count(*) FROM worktrees
UNION ALL SELECT 'accounts.' || provider || '.' || method || '.' || status, count(*) FROM accounts GROUP BY 1
UNION ALL SELECT 'agents.' || adapter_type || '.' || status, count(*) FROM agents GROUP BY 1
UNION ALL SELECT 'tasks.' || status, count(*) FROM issues GROUP BY 1
UNION ALL SELECT 'waits.' || kind, count(*) FROM waits GROUP BY 1
UNION ALL SELECT 'runs.' || status || coalesce('.' || error_code, ''), count(*) FROM runs GROUP BY 1`

// Bundle is for the board. It works with a missing or damaged database too, which is when it is
// needed most.
func (d *Doctor) Bundle(ctx context.Context, by actor.Actor) (Bundle, error) {
	report, err := d.Examine(ctx, by)
	if err != nil {
		return Bundle{}, err
	}
	records, crashes := applog.Read(d.Accounts.Dir.Logs())
	entries := parseLog(records)
	scrub := newScrubber(d.privateValues(ctx, entries.texts()))
	shared := scrub.report(report)
	reportJSON, reportErr := json.MarshalIndent(shared, "", "  ")
	factsJSON, factsErr := json.MarshalIndent(d.gatherFacts(ctx), "", "  ")
	content, err := archive(report.CheckedAt.Time(), map[string][]byte{
		"doctor.txt": []byte(shared.String() + "\n"), "doctor.json": reportJSON, "instance.json": factsJSON,
		"app.log": scrub.log(entries), "crash.log": scrub.crashes(crashes),
	})
	name := "paperclip-support-" + time.Now().Format("2006-01-02-1504") + ".zip"
	return Bundle{Name: name, Content: content, Report: report}, errors.Join(reportErr, factsErr, err, ctx.Err())
}

func (d *Doctor) gatherFacts(ctx context.Context) facts {
	found := facts{Versions: map[string]string{"app": d.Version, "go": runtime.Version(), "platform": runtime.GOOS + "/" + runtime.GOARCH}}
	if system := new(unix.Utsname); unix.Uname(system) == nil {
		found.Versions["kernel"] = unix.ByteSliceToString(system.Release[:])
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The report says why the folder or the database cannot be read.
	_ = d.read(ctx, func(tx *store.Tx) error {
		var sqlite string
		versionErr := tx.SQL.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&sqlite)
		stored, err := tx.GetInstance(ctx)
		if err := errors.Join(versionErr, err); err != nil {
			return err
		}
		found.Versions["sqlite"] = sqlite
		found.Settings = map[string]any{
			"paused": stored.Paused, "maxConcurrentRuns": stored.MaxConcurrentRuns, "maxUnattendedRuns": stored.MaxUnattendedRuns,
			"runLogDays": stored.RunLogDays, "memoryKeychain": d.Accounts.MemoryOnly,
		}
		found.Counts, err = counts(ctx, tx)
		return err
	})
	found.Space, _ = storage.Measure(ctx, d.Accounts.Dir)
	return found
}

func counts(ctx context.Context, tx *store.Tx) (map[string]int64, error) {
	type tally struct {
		name  string
		count int64
	}
	all := map[string]int64{}
	for row, err := range store.Rows(ctx, tx, func(row *tally) []any { return []any{&row.name, &row.count} }, countsQuery) {
		if err != nil {
			return nil, err
		}
		all[row.name] = row.count
	}
	return all, nil
}

// archive leaves out empty files.
func archive(at time.Time, files map[string][]byte) ([]byte, error) {
	var content bytes.Buffer
	writer := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(files[name]) == 0 {
			continue
		}
		file, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at})
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return content.Bytes(), err
}
