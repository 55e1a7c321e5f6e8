package acp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
)

var (
	errDenied  = errors.New("permission was not given")
	errNotText = errors.New("it is not UTF-8 text")
	errRange   = errors.New("line and limit cannot be negative")
)

// fileCall is a read or a write that the agent has the app do.
type fileCall struct {
	id string
	// own is false if the call is part of an open one, which the agent itself will end.
	own bool
	// allowed says that the user has allowed the call that it is part of.
	allowed bool
}

func (c *conversation) readFile(request sdk.ReadTextFileRequest) answer {
	reading := c.beginFileCall("Read", request.Path, adapter.ActionRead, adapter.ActionEdit)
	return func(ctx context.Context) (any, *sdk.RequestError) {
		content, err := c.read(ctx, reading, request)
		return sdk.ReadTextFileResponse{Content: content}, c.endFileCall(reading, "read", request.Path, content, err)
	}
}

func (c *conversation) read(ctx context.Context, reading fileCall, request sdk.ReadTextFileRequest) (string, error) {
	if min(optional.Value(request.Line), optional.Value(request.Limit)) < 0 {
		return "", errRange
	}
	if !c.allows(ctx, adapter.Permission{CallID: reading.id, Action: adapter.ActionRead, Title: request.Path}) {
		return "", errDenied
	}
	content, err := c.request.Workspace.ReadFile(ctx, request.Path)
	if err != nil {
		return "", err
	}
	content = content[afterLines(content, optional.Value(request.Line)-1):]
	if request.Limit != nil {
		content = content[:afterLines(content, *request.Limit)]
	}
	// JSON would carry other bytes only as replacement characters.
	if !utf8.Valid(content) {
		return "", errNotText
	}
	return string(content), nil
}

// afterLines returns where the first count lines end.
func afterLines(content []byte, count int64) (end int) {
	for line := range bytes.Lines(content) {
		if count--; count < 0 {
			break
		}
		end += len(line)
	}
	return end
}

// writeRequest differs from the library's in telling an empty file from a missing field.
type writeRequest struct {
	Path    string  `json:"path"`
	Content *string `json:"content"`
}

func (c *conversation) writeFile(request writeRequest) answer {
	writing := c.beginFileCall("Write", request.Path, adapter.ActionEdit)
	return func(ctx context.Context) (any, *sdk.RequestError) {
		return sdk.WriteTextFileResponse{}, c.endFileCall(writing, "write", request.Path, "", c.write(ctx, writing, request))
	}
}

func (c *conversation) write(ctx context.Context, writing fileCall, request writeRequest) error {
	if request.Content == nil {
		return errors.New("the request has no content")
	}
	before, err := c.request.Workspace.ReadFile(ctx, request.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	diffs := []adapter.Diff{adapter.NewDiff(request.Path, string(before), *request.Content)}
	if writing.own {
		c.tools.Update(writing.id, func(shown *adapter.ToolCall) { shown.Diffs = diffs })
	}
	if !writing.allowed && !c.allows(ctx, adapter.Permission{CallID: writing.id, Action: adapter.ActionEdit, Title: request.Path, Diffs: diffs}) {
		return errDenied
	}
	// A call that was cut off meanwhile is on record as failed.
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.request.Workspace.WriteFile(ctx, request.Path, []byte(*request.Content))
}

// beginFileCall finds the one open call that does one of the actions to path, or starts a call.
func (c *conversation) beginFileCall(name, path string, actions ...adapter.Action) fileCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	var owners []fileCall
	for id, open := range c.calls {
		if open != nil && slices.Contains(actions, open.action()) && slices.Contains(open.paths, path) {
			owners = append(owners, fileCall{id: string(id), allowed: open.allowed})
		}
	}
	if len(owners) == 1 {
		return owners[0]
	}
	// The protocol gives these calls no id.
	c.fileCalls++
	id := fmt.Sprintf("paperclip-fs-%d", c.fileCalls)
	c.speech.flush()
	c.tools.Start(adapter.ToolCall{ID: id, Name: name, Title: path})
	return fileCall{id: id, own: true}
}

func (c *conversation) endFileCall(ended fileCall, verb, path, output string, err error) (refusal *sdk.RequestError) {
	if err != nil {
		output = fmt.Sprintf("Could not %s %s: %v.", verb, path, err)
		refusal = sdk.NewRequestError(codeInternal, output, nil)
		if errors.Is(err, fs.ErrNotExist) {
			refusal.Code = codeNotFound
		}
	}
	if ended.own {
		c.tools.Finish(ended.id, err == nil, output)
	}
	return refusal
}
