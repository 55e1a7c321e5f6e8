package main

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/journal"
	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/rest"
)

// The run, as the app describes it.
var (
	runID  = os.Getenv("PAPERCLIP_RUN_ID")
	taskID = os.Getenv("PAPERCLIP_TASK_ID")
	wake   = gjson.Parse(os.Getenv("PAPERCLIP_WAKE_PAYLOAD_JSON"))
	record = journal.Journal(os.Getenv("SOAK_JOURNAL"))
)

// hands are how one kind of agent changes its task.
type hands interface {
	comment(body string) error
	// delegate makes a subtask once for each key, and returns its id.
	delegate(key, assigneeID string, blockers []string) (string, error)
	dependOn(blockers []string) error
	// yield leaves the task to wait for its subtasks.
	yield() error
	finish() error
}

func note(kind journal.Kind, text string) {
	record.Add(journal.Entry{Kind: kind, Run: runID, Task: taskID, Text: text})
}

// acknowledged notes a write unless it failed.
func acknowledged(kind journal.Kind, text string, err error) error {
	if err == nil {
		note(kind, text)
	}
	return err
}

// work is one run. It goes by what the app says of the task, so any run can follow any other.
func work(as hands, model rest.Client) error {
	if err := holdTask(); err != nil {
		return err
	}
	note(journal.Started, os.Getenv("SOAK_AGENT"))
	if crc32.ChecksumIEEE([]byte(runID))%4 == 0 {
		if err := detachChild(); err != nil {
			return err
		}
	}
	if err := think(model, "plan"); err != nil {
		return err
	}
	progress := "Progress of " + runID
	if err := acknowledged(journal.Comment, progress, as.comment(progress)); err != nil {
		return err
	}
	// On the host, this gives the workspace something to carry.
	if err := os.WriteFile(taskID, []byte(runID), 0o600); err != nil {
		return err
	}
	if err := think(model, "review"); err != nil || !wake.Get("checkedOutByHarness").Bool() {
		return err
	}
	return advance(as)
}

// advance hands out two subtasks, of which the first blocks the second, or finishes if none is to do.
func advance(as hands) error {
	script := strings.Fields(wake.Get("issue.description").Str)
	if len(script) < 3 || wake.Get(`childIssueSummaries.#(status=="done")#|#`).Int() == 2 {
		_ = os.Remove(taskID) // The workspace only stays smaller for it.
		return as.finish()
	}
	var subtasks []string
	for at, assigneeID := range script[1:3] {
		made, err := as.delegate(fmt.Sprintf("Part %d of %s", at+1, taskID), assigneeID, subtasks)
		if err := acknowledged(journal.Task, made, err); err != nil {
			return err
		}
		subtasks = append(subtasks, made)
	}
	if script[0] == "depend" {
		if err := acknowledged(journal.Blocker, subtasks[1], as.dependOn(subtasks[1:])); err != nil {
			return err
		}
	}
	return as.yield()
}

// holdTask takes a lock that the kernel keeps until the last process of this run has gone. If it is
// taken, an earlier run of the task still has a process.
func holdTask() error {
	syscall.Umask(0) // The next run may be another user's.
	// Unlike a file of package os, it is inherited.
	lock, err := syscall.Open(filepath.Join(string(record), taskID), syscall.O_RDONLY|syscall.O_CREAT, 0o644)
	if err == nil && syscall.Flock(lock, syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		note(journal.Violation, "it started while a process of the task's earlier run was alive")
	}
	return err
}

// detachChild leaves a process with a session of its own, no variables and a share in the lock.
func detachChild() error {
	child := exec.Command(os.Args[0], lingerArgument)
	child.Env, child.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	output, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err == nil {
		_, err = io.ReadAll(output)
	}
	return acknowledged(journal.Detached, "", err)
}

// think makes a model call, and like the real programs tries again after a server's error.
func think(model rest.Client, about string) (err error) {
	for attempt := range 3 {
		if err = ask(model, fmt.Sprintf("%s %s %d", runID, about, attempt)); rest.Status(err) != http.StatusInternalServerError {
			break
		}
	}
	return err
}

func ask(model rest.Client, prompt string) error {
	note(journal.Asked, prompt)
	reply, err := model.Open(http.MethodPost, "/v1/messages", rest.Object{
		"model": "claude-sonnet-4-6", "stream": true, "messages": []rest.Object{{"role": "user", "content": prompt}},
	})
	if err != nil {
		return err
	}
	defer reply.Close()
	lines := bufio.NewScanner(reply)
	for lines.Scan() {
		switch gjson.Get(strings.TrimPrefix(lines.Text(), "data: "), "type").Str {
		case "message_start":
			note(journal.Begun, prompt)
		case "message_stop":
			note(journal.Answered, prompt)
			return nil
		}
	}
	return errors.Join(errors.New("the model's reply ended early"), lines.Err())
}

// call is Call, for routes that must never fail within the app.
func call(app rest.Client, method, route string, body rest.Object) (gjson.Result, error) {
	reply, err := app.Call(method, route, body)
	if rest.Status(err) == http.StatusInternalServerError {
		note(journal.Violation, err.Error())
	}
	return reply, err
}
