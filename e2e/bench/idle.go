package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// idleDelay lets WebKit finish compiling and collecting what the start left.
	idleDelay   = 15 * time.Second
	idleStretch = 30 * time.Second
)

// measureIdle leaves several windows alone, each on its own screen, and reads the CPU time that each uses.
func measureIdle(ctx context.Context, b *bench) error {
	cases := []struct{ name, page, script string }{
		{name: "Bare window"},
		{name: "The list of tasks", page: "/issues"},
		{name: "A task's page", page: "/issues/" + studioKey + "-1"},
		{name: "The same, while another task's agent works in silence", page: "/issues/" + studioKey + "-1", script: "exec sleep 600"},
	}
	var pids []int
	for _, one := range cases {
		pid, closeAll, err := b.openIdle(ctx, one.page, one.script)
		if err != nil {
			return err
		}
		defer closeAll()
		pids = append(pids, pid)
	}
	used := make([]time.Duration, len(pids))
	// The first pass notes each clock, and the second leaves the difference.
	for _, wait := range []time.Duration{idleDelay, idleStretch} {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
		for at, pid := range pids {
			sofar, err := treeCPU(pid)
			if err != nil {
				return err
			}
			used[at] = sofar - used[at]
		}
	}
	results := table{{fmt.Sprintf("Left alone for %v", idleStretch), "CPU time, all processes", "Of one core"}}
	for at, one := range cases {
		results.add(one.name, used[at], figure(100*used[at].Seconds()/idleStretch.Seconds())+"%")
	}
	results.show()
	return nil
}

// openIdle opens the app on page, or the bare window if there is none, and has an agent run script if there is one.
func (b *bench) openIdle(ctx context.Context, page, script string) (pid int, closeAll func(), err error) {
	app, err := b.newStudio(ctx)
	if err != nil {
		return 0, nil, err
	}
	display, err := b.newScreen()
	if err != nil {
		return 0, nil, err
	}
	var opened window
	if page == "" {
		opened, err = b.openBare(display, app.home, filepath.Join(b.tools, "bare", "page"))
	} else {
		opened, err = b.openApp(display, app, page)
	}
	if err != nil {
		display.close()
		return 0, nil, err
	}
	closeAll = func() {
		opened.close()
		display.close()
	}
	if _, err = display.drawn(ctx); err == nil && script != "" {
		_, err = app.startRun(ctx, "Ines", script)
	}
	if err != nil {
		closeAll()
		return 0, nil, err
	}
	return opened.Process.Pid, closeAll, nil
}

// treeCPU adds up the CPU time that a process and all below it have used. It needs Linux.
func treeCPU(pid int) (total time.Duration, err error) {
	for _, member := range processTree(pid) {
		var used unix.Timespec
		// This is the clock that clock_getcpuclockid returns. /proc counts only in hundredths of a second.
		err = errors.Join(err, unix.ClockGettime(int32(^member<<3|2), &used))
		total += time.Duration(used.Nano())
	}
	return total, err
}
