package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// shellSeconds bounds the plugin's own short commands.
const shellSeconds = 20

// toolbox calls the daemon in one sandbox.
type toolbox struct {
	client
	control   client
	sandboxID string
}

// toolbox starts no sandbox, since nobody would stop one that a late call had started.
func (c client) toolbox(ctx context.Context, id string) (toolbox, error) {
	s, err := c.sandbox(ctx, id)
	switch {
	case err != nil:
		return toolbox{}, err
	case s.gone():
		return toolbox{}, passingError{errGone}
	case !s.started():
		return toolbox{}, passing("The Daytona sandbox is not running: its state is %q.", s.State)
	case !isPrivateLine(s.ToolboxProxyURL):
		return toolbox{}, fmt.Errorf("Daytona gave the sandbox's address as %q, which is not https.", s.ToolboxProxyURL)
	}
	box := toolbox{client: c, control: c, sandboxID: s.ID}
	box.base = strings.TrimRight(s.ToolboxProxyURL, "/") + "/" + url.PathEscape(s.ID)
	return box, nil
}

// explain puts the true reason in place of a failure, if the sandbox has stopped or gone.
func (b toolbox) explain(ctx context.Context, err error) error {
	if err != nil && !mayPass(err) {
		_, reason := b.control.toolbox(ctx, b.sandboxID)
		return cmp.Or(reason, err)
	}
	return err
}

func (b toolbox) home(ctx context.Context) (string, error) {
	var home struct {
		Dir string `json:"dir"`
	}
	err := b.call(ctx, http.MethodGet, "/user-home-dir", nil, &home)
	if err == nil && !path.IsAbs(home.Dir) {
		err = errors.New("The sandbox's user has no home folder.")
	}
	return home.Dir, b.explain(ctx, err)
}

// shell runs a short command that is safe to repeat, and returns its outputs merged, as text.
func (b toolbox) shell(ctx context.Context, command string) (string, error) {
	var out struct {
		ExitCode int    `json:"exitCode"`
		Result   string `json:"result"`
	}
	err := b.call(ctx, http.MethodPost, "/process/execute", map[string]any{"command": command, "timeout": shellSeconds}, &out)
	if err == nil && out.ExitCode != 0 {
		err = fmt.Errorf("A command in the sandbox ended with status %d: %s", out.ExitCode, text.Line(out.Result, 500))
	}
	return out.Result, b.explain(ctx, err)
}

// upload writes files, by their names, into a folder that it makes.
func (b toolbox) upload(ctx context.Context, folder string, files map[string]string) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	at := 0
	for name, content := range files {
		if err := form.WriteField(fmt.Sprintf("files[%d].path", at), path.Join(folder, name)); err != nil {
			return err
		}
		part, err := form.CreateFormFile(fmt.Sprintf("files[%d].file", at), name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(part, content); err != nil {
			return err
		}
		at++
	}
	if err := form.Close(); err != nil {
		return err
	}
	return b.explain(ctx, b.retry(ctx, func() error {
		return b.send(ctx, http.MethodPost, "/files/bulk-upload", form.FormDataContentType(), body.Bytes(), nil)
	}))
}

// commandLine makes each word one word for a POSIX shell.
func commandLine(words ...string) string {
	quoted := make([]string, len(words))
	for at, word := range words {
		quoted[at] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
