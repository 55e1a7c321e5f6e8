package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	maxAttempts    = 7
	maxAnswerBytes = 16 << 20
)

// client calls Daytona's control API, or one sandbox's toolbox.
type client struct {
	driver
	config
	base string
}

// passingError may not happen again.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

func passing(format string, args ...any) error { return passingError{fmt.Errorf(format, args...)} }

// statusError is an answer of Daytona's that is no success.
type statusError struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	switch e.status {
	case http.StatusUnauthorized:
		return "Daytona did not accept the API key."
	case http.StatusTooManyRequests:
		return "Daytona is limiting this account's requests."
	default:
		return fmt.Sprintf("Daytona answered with status %d: %s", e.status, text.Sentence(e.message))
	}
}

func hasStatus(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*statusError](err)
	return ok && slices.Contains(statuses, refusal.status)
}

// unless drops an error with the status, which says that the work is already done.
func unless(status int, err error) error {
	if hasStatus(err, status) {
		return nil
	}
	return err
}

func mayPass(err error) bool {
	_, is := errors.AsType[passingError](err)
	return is
}

// forHost gives an error its code. The key is struck out, since a proxy's complaint can quote the request.
func (c client) forHost(err error) error {
	if err == nil {
		return nil
	}
	failure := &pluginsdk.Error{Code: pluginsdk.CodeWorkerError, Message: c.withoutKey(err.Error())}
	if mayPass(err) {
		failure.Code = pluginsdk.CodeUnreachable
	}
	return failure
}

func (c client) withoutKey(message string) string {
	return strings.ReplaceAll(message, c.APIKey, "…")
}

func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, passing("Daytona took longer than %s.", limit))
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// retry repeats an attempt while its error may pass, so the attempt must be safe to repeat. A rate
// limit is waited out for as long as Daytona asks, if ctx has that long.
func (c client) retry(ctx context.Context, attempt func() error) error {
	for tried := 1; ; tried++ {
		err := attempt()
		if !mayPass(err) || tried == maxAttempts {
			return err
		}
		wait := c.pause << (tried - 1)
		if refusal, ok := errors.AsType[*statusError](err); ok {
			wait = max(wait, refusal.retryAfter)
		}
		wait += rand.N(c.pause)
		if deadline, bounded := ctx.Deadline(); bounded && time.Until(deadline) < wait || sleep(ctx, wait) != nil {
			return err
		}
	}
}

// call sends in as JSON and decodes the answer into out. Either may be nil.
func (c client) call(ctx context.Context, method, path string, in, out any) error {
	return c.retry(ctx, func() error { return c.callOnce(ctx, method, path, in, out) })
}

func (c client) callOnce(ctx context.Context, method, path string, in, out any) error {
	ctx, cancel := within(ctx, milliseconds(c.LivenessTimeoutMs))
	defer cancel()
	if in == nil {
		return c.send(ctx, method, path, "", nil, out)
	}
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return c.send(ctx, method, path, "application/json", body, out)
}

func (c client) headers() http.Header { return http.Header{"Authorization": {"Bearer " + c.APIKey}} }

func (c client) send(ctx context.Context, method, path, contentType string, body []byte, out any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if request.Header = c.headers(); contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := web.Do(request)
	if err != nil {
		return unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return c.refusal(response)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return unreachable(ctx, err)
	}
	if out != nil && json.Unmarshal(answer, out) != nil {
		return fmt.Errorf("The answer from %s is not one of Daytona's API.", request.URL.Host)
	}
	return nil
}

func unreachable(ctx context.Context, err error) error {
	return cmp.Or(context.Cause(ctx), passing("Daytona cannot be reached: %w.", cmp.Or(errors.Unwrap(err), err)))
}

func (c client) refusal(response *http.Response) error {
	// The control API's message can be a list, and the toolbox's terminals say "error".
	var said struct{ Message, Error any }
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&said) // A proxy's page has only its status to give.
	message := fmt.Sprint(cmp.Or[any](said.Message, said.Error, http.StatusText(response.StatusCode)))
	refusal := &statusError{status: response.StatusCode, message: text.Line(c.withoutKey(message), 500), retryAfter: retryAfter(response.Header)}
	if refusal.status == http.StatusTooManyRequests || refusal.status == http.StatusRequestTimeout || refusal.status >= http.StatusInternalServerError {
		return passingError{refusal}
	}
	return refusal
}

// retryAfter reads Retry-After, and the headers in which Daytona adds a limiter's name to it.
func retryAfter(header http.Header) (longest time.Duration) {
	for name := range header {
		if !strings.HasPrefix(name, "Retry-After") {
			continue
		}
		if seconds, err := strconv.ParseUint(header.Get(name), 10, 32); err == nil {
			longest = max(longest, time.Duration(seconds)*time.Second)
		} else if at, err := http.ParseTime(header.Get(name)); err == nil {
			longest = max(longest, time.Until(at))
		}
	}
	return longest
}
