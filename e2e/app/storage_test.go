package app_test

import (
	"errors"
	"net/http"
	"os"
	"path"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

func TestOldRunLogsArePrunedButNeverALiveOne(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	printer := w.addAgent("Noor", "process", object{"command": "/bin/sh", "args": []string{"-c", "echo printed"}})
	ended := func() string {
		run := "/heartbeat-runs/" + id(w.expect(http.StatusAccepted, "POST", "/agents/"+printer+"/wakeup", nil))
		w.until(run, "status", "succeeded")
		return run
	}
	age := func(run string, days int) {
		w.query("UPDATE runs SET created_at = created_at - ?1, started_at = started_at - ?1, finished_at = finished_at - ?1 WHERE id = ?2",
			(time.Duration(days) * 24 * time.Hour).Milliseconds(), path.Base(run))
	}
	kept := func(run string, want bool) {
		t.Helper()
		_, err := os.Stat(datadir.Dir(w.dataDir).RunLog(path.Base(run)))
		equal(t, err == nil, want)
		equal(t, w.get(run).Get("logPrunedAt").Str == "", want)
	}
	ancient, old, recent := ended(), ended(), ended()
	age(ancient, 400)
	age(old, 31)
	age(recent, 29)

	has(t, w.patch("/instance/storage", object{"runLogDays": 0}), object{"runLogDays": 0})
	kept(ancient, true)

	w.query("UPDATE instance SET run_log_days = 90")
	w.stop()
	w.start()
	w.until(ancient, "stdoutExcerpt", "")
	kept(old, true)

	mara := w.addPuppet("Mara")
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	age(live.route(), 400)
	dir, longAgo := datadir.Dir(w.dataDir), time.Now().AddDate(-1, 0, 0)
	check(t, errors.Join(os.Mkdir(dir.RunLog("orphan"), 0o700), os.Mkdir(dir.RunLog("young orphan"), 0o700)))
	for _, name := range []string{"orphan", path.Base(live.route())} {
		check(t, os.Chtimes(dir.RunLog(name), longAgo, longAgo))
	}
	w.patch("/instance/storage", object{"runLogDays": 30})
	left, err := os.ReadDir(dir.RunLog(""))
	check(t, err)
	equal(t, len(left), 3)
	equal(t, left[2].Name(), "young orphan")
	for run, want := range map[string]bool{ancient: false, old: false, recent: true, live.route(): true} {
		kept(run, want)
	}
	has(t, w.refused(http.StatusNotFound, "pruned", "GET", old+"/log", nil), object{"code": "log_pruned"})
	has(t, w.get(old), object{"status": "succeeded"})
	contains(t, w.get(recent+"/log").Raw, "printed")

	for _, body := range []object{{}, {"runLogDays": -1}, {"runLogDays": 3651}} {
		w.expect(http.StatusBadRequest, "PATCH", "/instance/storage", body)
	}
	live.expect(http.StatusForbidden, "PATCH", "/instance/storage", object{"runLogDays": 1})
	for _, route := range []string{"storage", "doctor", "support-bundle"} {
		live.expect(http.StatusForbidden, "GET", "/instance/"+route, nil)
	}
}
