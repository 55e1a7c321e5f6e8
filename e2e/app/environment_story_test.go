package app_test

import (
	"context"
	"os"
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// knowingTheStory is for startApp. Its providers do the hiring story's tasks, and take only
// the canary key. The pinned programs are where the app would have installed them.
func knowingTheStory(w *world) {
	w.model = scripted.New(trial.Script, canary)
	w.modelURL = serveModel(w.t, w.model)
	for _, program := range registry.Programs() {
		installed := filepath.Join(datadir.Dir(w.dataDir).Programs(), program.Command, program.Version, "node_modules", ".bin")
		check(w.t, os.MkdirAll(installed, 0o700))
		check(w.t, os.Symlink(filepath.Join(adaptertest.BinDir(w.t), program.Command), filepath.Join(installed, program.Command)))
	}
}

// hiringStoryIn plays the story in a company of its own, with the manager and both hires in an
// environment, on a world that is knowingTheStory. Its accounts hold the canary key. Among the
// story's claims is that every run reports that environment and a lease of its own.
func (w *world) hiringStoryIn(environmentID string, manager provider.ID, runner trial.Runner) trial.Report {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 5*patience)
	defer cancel()
	board, err := trial.Connect(ctx, w.origin)
	check(w.t, err)
	place, key := w.get("/environments/"+environmentID), trial.Credential{Key: secret.New(canary)}
	report, err := trial.Play(ctx, board, trial.Options{
		Manager: manager, Runner: runner, Observe: func(trial.Report) {},
		Environment: &trial.Environment{ID: environmentID, Name: place.Get("name").Str, Driver: place.Get("driver").Str},
		Live:        &trial.Live{Credentials: map[provider.ID]trial.Credential{provider.Anthropic: key, provider.OpenAI: key}, CapCents: 1000},
	})
	if err != nil {
		for _, run := range report.Runs {
			_, transcript := w.try("GET", "/heartbeat-runs/"+run.ID+"/transcript", nil)
			w.t.Logf("a run is %s: %s\n%.6000s", run.Status, run.Error, transcript.Raw)
		}
		w.t.Fatal(err)
	}
	equal(w.t, report.State, trial.Passed)
	for _, run := range report.Runs {
		if run.Status == "succeeded" {
			equal(w.t, run.Context.Place.ID, environmentID)
			lacks(w.t, w.get("/environment-leases/"+run.Context.Place.LeaseID).Get("status").Str, "active")
		}
	}
	return report
}
