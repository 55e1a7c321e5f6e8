package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Below these many free bytes, the disk is a warning and a failure.
const (
	lowSpace      = 1e9
	criticalSpace = 100e6
)

// Rehearsal holds the steps of a start, in forms that change nothing.
type Rehearsal struct {
	Folder func(context.Context) *Refusal
	// Database gives the format, which is zero if there is no database yet.
	Database func(context.Context) (int64, *Refusal)
	// Port gives the port that a start would take, having asked for WantedPort.
	Port       func(context.Context) (int, *Refusal)
	WantedPort int
}

// Refusal is why a start would fail, in that start's own words.
type Refusal struct {
	Code, Cause, Step string
	// Command carries out Step, or is empty.
	Command string
}

func (r *Refusal) check() Check {
	return Check{Status: Failed, Detail: r.Cause, Fix: r.Step, Command: r.Command, StopsStart: true}
}

// otherProcess returns the process that runs the instance, unless there is none or it is this one.
func (d *Doctor) otherProcess() (datadir.Holder, bool) {
	if d.URL != "" {
		return datadir.Holder{}, false
	}
	return d.Accounts.Dir.Holder()
}

func (d *Doctor) checkFolder(ctx context.Context) Check {
	dir := d.Accounts.Dir
	if refusal := d.Start.Folder(ctx); refusal != nil && refusal.Code != datadir.CodeDiskFull {
		return refusal.check()
	}
	if check, found := spoiledFolder(dir); found {
		return check
	}
	if holder, running := d.otherProcess(); running {
		check := passed("%s is in use by the running app (process %d), so a second would not start on it.", dir, holder.PID)
		check.StopsStart = true
		return check
	}
	info, err := os.Stat(string(dir))
	switch {
	case err != nil:
		return passed("%s will be created at the first start.", dir)
	case info.Mode().Perm()&0o077 != 0:
		return warned(fmt.Sprintf("%s is open to other users.", dir), "The app makes it private when it next starts.")
	}
	return passed("%s is private and can be written to.", dir)
}

// spoiledFolder finds a folder inside that the app cannot use, such as one that a start with sudo left.
func spoiledFolder(dir datadir.Dir) (Check, bool) {
	for _, folder := range []string{
		dir.Supervision(), dir.PluginSupervision(), dir.RemoteRuns(), dir.Agents(), dir.Attachments(), dir.RunLog(""), dir.Workspace(""),
		dir.Worktrees(), dir.Programs(), dir.Plugins(), dir.Logins(), dir.Backups(), dir.Logs(),
	} {
		info, err := os.Stat(folder)
		if err != nil || (info.IsDir() && unix.Access(folder, unix.R_OK|unix.W_OK|unix.X_OK) == nil) {
			continue
		}
		check := failed(fmt.Sprintf("%s is not a folder that you can write to.", folder), "Give yourself permission to write there, or move it aside.")
		// A start lists these two, and meets the others only later.
		check.StopsStart = (folder == dir.Supervision() || folder == dir.PluginSupervision()) && (!info.IsDir() || unix.Access(folder, unix.R_OK) != nil)
		if folder == dir.Logs() {
			check.Status = Warned
		}
		return check, true
	}
	return Check{}, false
}

func (d *Doctor) checkDatabase(ctx context.Context) Check {
	format, refusal := d.Start.Database(ctx)
	switch {
	case ctx.Err() != nil:
		return tooSlow()
	case refusal != nil && refusal.Code == store.CodeDamaged:
		return d.checkDamage(ctx, refusal)
	case refusal != nil:
		// Where the folder is at fault, nothing is known about the database.
		if folder := d.Start.Folder(ctx); folder != nil && refusal.Code != store.CodeNewer {
			return skipped("It cannot be checked until the data folder can be used.")
		}
		return refusal.check()
	case format == 0:
		return passed("It will be created at the first start.")
	case format < store.Format():
		return passed("It is whole. The next start will back it up, and upgrade it from format %d to %d.", format, store.Format())
	}
	return passed("It is whole and up to date (format %d).", format)
}

// checkDamage allows for the start that does not read all of a large database.
func (d *Doctor) checkDamage(ctx context.Context, refusal *Refusal) Check {
	check := refusal.check()
	if d.URL != "" {
		// So that the next start does read it all, and offers a backup.
		d.Accounts.Store.Observe(store.Damaged(refusal.Cause))
	} else if format, err := store.Check(ctx, d.Accounts.Dir.Database()); err == nil && format > 0 {
		check.StopsStart = false
	}
	return check
}

func (d *Doctor) checkDisk(ctx context.Context) Check {
	if refusal := d.Start.Folder(ctx); refusal != nil && refusal.Code == datadir.CodeDiskFull {
		return refusal.check()
	}
	return judgeSpace(datadir.FreeSpace(string(d.Accounts.Dir)))
}

func judgeSpace(free int64, known bool) Check {
	const fix = "Free some space. The Health tab of Settings shows what the app itself takes."
	switch {
	case !known:
		return skipped("This disk does not say how much is free.")
	case free < criticalSpace:
		return failed(fmt.Sprintf("Only %d MB is free, so runs and backups will soon fail.", free/1e6), fix)
	case free < lowSpace:
		return warned(fmt.Sprintf("Only %d MB is free.", free/1e6), fix)
	}
	return passed("%.1f GB is free.", float64(free)/1e9)
}

func (d *Doctor) checkPort(ctx context.Context) Check {
	holder, _ := d.otherProcess()
	if running := cmp.Or(d.URL, holder.URL); running != "" {
		return passed("The app is at %s.", running)
	}
	port, refusal := d.Start.Port(ctx)
	switch wanted := d.Start.WantedPort; {
	case refusal != nil:
		return refusal.check()
	case wanted == 0:
		return passed("Any free port will be taken.")
	case port != wanted:
		return warned(fmt.Sprintf("Port %d is in use, so the app will take %d.", wanted, port),
			"The app works on any port. If other tools expect the usual one, quit the program that has it.")
	}
	return passed("Port %d is free.", port)
}
