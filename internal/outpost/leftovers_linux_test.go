package outpost_test

import (
	"bufio"
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// remoteRun has left a child with a session of its own and no variables.
type remoteRun struct {
	environment.Process
	child, supervisor, outpost int
}

func (r *rig) takeOver(series string) *outpost.Client {
	r.t.Helper()
	client, err := r.Start(r.t.Context())
	check(r.t, err)
	r.t.Cleanup(client.Close)
	check(r.t, client.TakeOver(r.t.Context(), series))
	return client
}

func (r *rig) startRun(series string) (run remoteRun) {
	r.t.Helper()
	var err error
	run.Process, err = r.takeOver(series).Start(r.t.Context(), environment.Spec{
		Path: "/bin/sh", Args: []string{"-c", `(env -i setsid sh -c 'echo $$ $0; exec sleep 600' $PPID &); exec sleep 600`},
		Env: []string{"PATH=/usr/bin:/bin"}, Grace: time.Second,
	})
	check(r.t, err)
	_, err = fmt.Fscan(bufio.NewReader(run.Stdout()), &run.child, &run.supervisor)
	check(r.t, err)
	supervisor, _ := proctree.Find(run.supervisor)
	run.outpost = supervisor.Parent
	return run
}

func (run remoteRun) childLives() bool {
	found, ok := proctree.Find(run.child)
	return ok && !found.Zombie
}

func TestNoProcessOutlivesItsRunThere(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	bystander := r.startRun("other")
	for name, end := range map[string]func(remoteRun){
		"its supervisor is killed": func(run remoteRun) {
			check(t, syscall.Kill(run.supervisor, syscall.SIGKILL))
			_, _ = run.Wait()
		},
		"the next run comes before it knows that its link is gone": func(remoteRun) { r.takeOver("task") },
		"its outpost is killed too, and any other run comes": func(run remoteRun) {
			check(t, syscall.Kill(run.outpost, syscall.SIGSTOP))
			check(t, syscall.Kill(run.supervisor, syscall.SIGKILL))
			check(t, syscall.Kill(run.outpost, syscall.SIGKILL))
			_, _ = run.Wait()
			r.takeOver("third")
		},
	} {
		run := r.startRun("task")
		if end(run); run.childLives() {
			t.Errorf("a process is left when %s", name)
		}
	}
	if !bystander.childLives() {
		t.Error("another task's run was ended")
	}
}
