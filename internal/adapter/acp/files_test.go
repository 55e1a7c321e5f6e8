package acp_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

const read, write = "fs/read_text_file", "fs/write_text_file"

func TestFilesAreExactToTheByte(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	path := filepath.Join(folder, "new", "é.txt")
	a := prompted(t, acp.ApproveAll, adapter.Request{Workspace: workdir.Folder(folder)})
	var ends []string
	for _, text := range []string{exact, "", "\uFEFF<&>\x00", "one\r\ntwo\r\n\nlast"} {
		equal(t, a.ask(write, object{"path": path, "content": text}).Get("result").Raw, "{}")
		stored, err := os.ReadFile(path)
		equal(t, err, nil)
		equal(t, string(stored), text)
		equal(t, a.ask(read, object{"path": path}).Get("result.content").Value(), any(text))
		ends = append(ends, fmt.Sprintf(`paperclip-fs-%d succeeded ""`, a.asked-1), fmt.Sprintf("paperclip-fs-%d succeeded %q", a.asked, text))
	}
	for _, c := range []struct {
		part object
		want string
	}{
		{object{"line": 2}, "two\r\n\nlast"},
		{object{"limit": 1}, "one\r\n"},
		{object{"line": 2, "limit": 2}, "two\r\n\n"},
		{object{"line": 4, "limit": 9}, "last"},
		{object{"line": 0, "limit": 1}, "one\r\n"},
		{object{"line": 5}, ""},
		{object{"limit": 0}, ""},
	} {
		params := object{"path": path}
		maps.Copy(params, c.part)
		equal(t, a.ask(read, params).Get("result.content").Value(), any(c.want))
		ends = append(ends, fmt.Sprintf("paperclip-fs-%d succeeded %q", a.asked, c.want))
	}
	a.finish()
	a.expect(ends...)
}

func TestAFileCallFailsAlone(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	binary := filepath.Join(folder, "binary")
	equal(t, errors.Join(os.WriteFile(binary, []byte{0xff}, 0o600), os.Symlink(t.TempDir(), filepath.Join(folder, "out"))), nil)
	a := prompted(t, acp.ApproveAll, adapter.Request{Workspace: workdir.Folder(folder)})
	a.call("open", `"kind":"read","status":"in_progress"`)
	var ends []string
	for _, c := range []struct {
		verb, cause string
		params      object
		code        int64
	}{
		{"read", "no such file or directory", object{"path": folder + "/missing"}, -32002},
		{"read", "it is not UTF-8 text", object{"path": binary}, -32603},
		{"read", "line and limit cannot be negative", object{"path": binary, "line": -1}, -32603},
		{"write", "the request has no content", object{"path": binary}, -32603},
		{"write", "not a directory", object{"path": binary + "/a", "content": ""}, -32603},
		{"write", "it is outside the workspace", object{"path": folder + "/out/a", "content": ""}, -32603},
	} {
		refusal := a.ask("fs/"+c.verb+"_text_file", c.params).Get("error")
		words := fmt.Sprintf("Could not %s %s: %s.", c.verb, c.params["path"], c.cause)
		equal(t, refusal.Get("message").Str, words)
		equal(t, refusal.Get("code").Int(), c.code)
		ends = append(ends, fmt.Sprintf("paperclip-fs-%d failed %q", a.asked, words))
	}
	a.call("open", `"status":"completed"`)
	equal(t, a.finish().Failure, "")
	a.expect(append(ends, `open succeeded ""`)...)
}

func TestAWriteIsAskedAboutOnceAndNotMadeIfDenied(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	allowed, denied := filepath.Join(folder, "allowed"), filepath.Join(folder, "denied")
	var asked []string
	a := prompted(t, acp.ApproveReads, adapter.Request{Workspace: workdir.Folder(folder), Permit: func(_ context.Context, question adapter.Permission) bool {
		asked = append(asked, question.Diffs[0].Path)
		return question.Diffs[0].Path == allowed
	}})
	a.ask("session/request_permission", permission(object{"kind": "edit", "content": []object{{"type": "diff", "path": allowed, "newText": exact}}}))
	a.ask(write, object{"path": allowed, "content": exact})
	a.ask(write, object{"path": denied, "content": exact})
	a.call("a", `"status":"completed"`)
	a.finish()
	a.expect(fmt.Sprintf("paperclip-fs-1 failed %q denied", "Could not write "+denied+": permission was not given."), `a succeeded "" allowed`)
	equal(t, fmt.Sprint(asked), fmt.Sprint([]string{allowed, denied}))
	files, _ := filepath.Glob(folder + "/*")
	equal(t, fmt.Sprint(files), fmt.Sprint([]string{allowed}))
}

// slowFiles holds each file's path as its content. Reading /slow waits for release.
type slowFiles struct {
	release chan struct{}
	written *bool
}

func (f slowFiles) ReadFile(_ context.Context, path string) ([]byte, error) {
	if path == "/slow" && f.release != nil {
		<-f.release
	}
	return []byte(path), nil
}

func (f slowFiles) WriteFile(context.Context, string, []byte) error {
	*f.written = true
	return nil
}

func TestASlowReadHoldsUpNothing(t *testing.T) {
	t.Parallel()
	files := slowFiles{release: make(chan struct{})}
	a := prompted(t, acp.ApproveAll, adapter.Request{Workspace: files})
	a.send(read, object{"path": "/slow"})
	a.call("a", `"status":"completed"`)
	equal(t, a.ask(read, object{"path": "/quick"}).Get("result.content").Str, "/quick")
	close(files.release)
	equal(t, a.hear("").Get("result.content").Str, "/slow")
	a.finish()
	a.expect(`a succeeded ""`, `paperclip-fs-2 succeeded "/quick"`, `paperclip-fs-1 succeeded "/slow"`)
}

func TestNothingIsWrittenAfterTheTurn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		files := slowFiles{release: make(chan struct{}), written: new(false)}
		a := prompted(t, acp.ApproveAll, adapter.Request{Workspace: files})
		a.send(write, object{"path": "/slow", "content": ""})
		a.reply(a.prompt, object{"stopReason": "end_turn"})
		a.send(write, object{"path": "/late", "content": ""})
		a.expect(`paperclip-fs-1 failed "" cut off`)
		close(files.release)
		synctest.Wait()
		equal(t, *files.written, false)
	})
}
