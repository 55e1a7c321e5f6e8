package main

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Daytona's own ways to run a command either merge its outputs or change their bytes, and neither
// can end its input. So a command runs on files, and executeScript reads them back.
//
//go:embed execute.sh
var executeScript string

const (
	pollBytes = 1 << 20
	// keptBytes of each output fit in one message to the host, however JSON escapes them.
	keptBytes = 4 << 20
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (d driver) execute(ctx context.Context, host *pluginsdk.Host, request pluginsdk.ExecuteRequest) (pluginsdk.ExecuteResult, error) {
	script, err := scriptFor(request)
	if err != nil {
		return pluginsdk.ExecuteResult{}, err
	}
	job, err := step(ctx, d, request.Config, func(ctx context.Context, c client) (*execution, error) {
		box, err := c.toolbox(ctx, request.Lease.ProviderLeaseID)
		if err != nil {
			return nil, err
		}
		home, err := box.home(ctx)
		if err != nil {
			return nil, err
		}
		folder := path.Join(home, ".paperclip-runtime", "commands", rand.Text())
		files := map[string]string{"execute.sh": executeScript, "command": script, "in": request.Stdin}
		return &execution{box: box, script: path.Join(folder, "execute.sh")}, box.upload(ctx, folder, files)
	})
	if err != nil {
		return pluginsdk.ExecuteResult{}, err
	}
	job.stdout.live, job.stderr.live = host.Output(ctx, pluginsdk.Stdout), host.Output(ctx, pluginsdk.Stderr)
	result, err := job.run(ctx, milliseconds(cmp.Or(max(request.TimeoutMs, 0), job.box.TimeoutMs)))
	return result, job.box.forHost(errors.Join(err, job.stdout.live.Close(), job.stderr.live.Close()))
}

// scriptFor keeps the variables' values off every command line.
func scriptFor(request pluginsdk.ExecuteRequest) (string, error) {
	if request.Command == "" {
		return "", errors.New("There is no command to run.")
	}
	lines := []string{"cd || exit"}
	if request.Cwd != "" {
		lines = append(lines, "cd -- "+commandLine(request.Cwd)+" || exit")
	}
	for _, name := range slices.Sorted(maps.Keys(request.Env)) {
		if !variableName.MatchString(name) {
			return "", fmt.Errorf("%q cannot be the name of a variable.", name)
		}
		lines = append(lines, "export "+name+"="+commandLine(request.Env[name]))
	}
	script := strings.Join(append(lines, "exec "+commandLine(append([]string{request.Command}, request.Args...)...)), "\n")
	if strings.ContainsRune(script, 0) {
		return "", errors.New("A command, its folder and its variables cannot hold a NUL character.")
	}
	return script, nil
}

type execution struct {
	box            toolbox
	script         string
	stdout, stderr output
}

type output struct {
	live io.WriteCloser
	read int
	// kept is the end of it.
	kept []byte
}

func (o *output) add(encoded string) (more bool, err error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return false, fmt.Errorf("The sandbox sent output that cannot be read: %s", text.Line(encoded, 200))
	}
	o.read += len(data)
	o.kept = append(o.kept, data...)
	o.kept = o.kept[max(len(o.kept)-keptBytes, 0):]
	_, err = o.live.Write(data)
	return len(data) == pollBytes, err
}

func (e *execution) run(ctx context.Context, limit time.Duration) (result pluginsdk.ExecuteResult, err error) {
	deadline := time.Now().Add(limit)
	// The poll that crosses the deadline may finish, so that the last output is not lost.
	ctx, cancel := within(ctx, limit+tidyLimit)
	defer cancel()
	state, more := "running", false
	for err == nil && (state == "running" || more) && !result.TimedOut {
		state, more, err = e.poll(ctx)
		result.TimedOut = state == "running" && time.Now().After(deadline)
	}
	result.Stdout, result.Stderr = string(e.stdout.kept), string(e.stderr.kept)
	last := []string{"sh", e.script, "clear"}
	if code, notNumber := strconv.Atoi(state); notNumber == nil {
		result.ExitCode = &code
	} else {
		result.Signal, last = "SIGKILL", append(last, "kill")
	}
	ctx, cancel = tidying(ctx)
	defer cancel()
	_, _ = e.box.shell(ctx, commandLine(last...)) // Whatever this misses goes with the sandbox.
	return result, err
}

// poll gives the command's state, which is "running", "killed" or its exit code.
func (e *execution) poll(ctx context.Context) (state string, more bool, err error) {
	said, err := e.box.shell(ctx, fmt.Sprintf("%s poll %d %d %d", commandLine("sh", e.script), e.stdout.read+1, e.stderr.read+1, pollBytes))
	if err != nil {
		return "", false, err
	}
	_, report, _ := strings.Cut(said, "paperclip-poll,")
	fields := strings.Split(report, ",")
	if len(fields) < 4 || !strings.HasPrefix(fields[3], "end") {
		return "", false, fmt.Errorf("The sandbox did not say how its command went. It said: %s", text.Line(said, 200))
	}
	moreOut, outErr := e.stdout.add(fields[1])
	moreErr, errErr := e.stderr.add(fields[2])
	return fields[0], moreOut || moreErr, errors.Join(outErr, errErr)
}
