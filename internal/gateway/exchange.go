package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	maxRequestBytes = 64 << 20
	// reservedBytes is the most memory that is set aside on a request's word.
	reservedBytes = 4 << 20
	headerDelay   = 50 * time.Millisecond
	// Claude Code retries a refusal for minutes unless this header says not to.
	shouldRetryHeader = "X-Should-Retry"
)

// exchange is one request on its way to the provider, and the reply on its way back.
type exchange struct {
	client   *provider.Client
	endpoint provider.Endpoint
	grant    Grant
	now      func() time.Time
	w        http.ResponseWriter
	// unreported says that this is a model call whose report is still owed.
	unreported bool
	// asked reads the request, which is slow for a long one and seldom needed.
	asked func() question
}

func (e *exchange) serve(valid context.Context, r *http.Request, route string) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer e.hangUpWhenDone(valid, cancel)()

	body, err := e.receive(r)
	e.asked = sync.OnceValue(func() question { return readQuestion(body) })
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		message := fmt.Sprintf("The request to the model is larger than the limit of %d MB.", maxRequestBytes>>20)
		e.report(Call{Outcome: Rejected, Status: http.StatusRequestEntityTooLarge, Message: message})
		refuse(e.w, http.StatusRequestEntityTooLarge, "request_too_large", message)
		return
	}
	if err != nil {
		e.abort(Call{Outcome: Abandoned})
	}

	response, err := e.send(ctx, r, route, body)
	if err != nil {
		if ctx.Err() != nil {
			// The provider may have read the prompt, so hanging up early is not free.
			e.abort(Call{Outcome: Abandoned, Usage: provider.Usage{Input: estimateTokens(e.asked().textBytes)}, Estimated: true})
		}
		e.fail(Call{Outcome: Unreachable, Message: provider.Unreachable(e.endpoint.Name, e.grant.Key, err)})
		return
	}
	defer func() { _ = response.Body.Close() }()

	name, status := e.endpoint.Name, response.StatusCode
	switch encoding := response.Header.Get("Content-Encoding"); {
	case encoding != "" && encoding != "identity":
		e.fail(Call{Outcome: ProviderDown, Status: status, Message: name + " sent a compressed reply, which cannot be metered."})
	case status >= http.StatusBadRequest:
		e.relayError(response)
	case status/100 != 2:
		e.fail(Call{Outcome: ProviderDown, Status: status, Message: name + " answered with a redirect, which is never followed with a key."})
	default:
		e.relay(ctx, response)
	}
}

// hangUpWhenDone cuts the exchange when valid ends, even if the agent has stopped sending
// or reading. The function that it returns must be called before the handler returns.
func (e *exchange) hangUpWhenDone(valid context.Context, cancel context.CancelFunc) func() {
	hungUp := make(chan struct{})
	stop := context.AfterFunc(valid, func() {
		defer close(hungUp)
		cancel()
		connection := http.NewResponseController(e.w)
		_ = connection.SetReadDeadline(time.Now())
		_ = connection.SetWriteDeadline(time.Now())
	})
	return func() {
		if !stop() {
			<-hungUp
		}
	}
}

// receive holds the whole request, so that the transport can send it again if an idle
// connection has died.
func (e *exchange) receive(r *http.Request) ([]byte, error) {
	if r.ContentLength > maxRequestBytes {
		return nil, &http.MaxBytesError{Limit: maxRequestBytes}
	}
	body := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, reservedBytes)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(e.w, r.Body, maxRequestBytes)); err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

func (e *exchange) send(ctx context.Context, r *http.Request, route string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, "", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL = &url.URL{Path: route, RawQuery: r.URL.RawQuery}
	request.Header = endToEnd(r.Header)
	request.Header.Set("Accept-Encoding", "identity")
	return e.client.Send(e.grant.Provider, e.grant.Key, request)
}

func (e *exchange) relayError(response *http.Response) {
	// The status decides if the body cannot be read to its end.
	body, _ := io.ReadAll(io.LimitReader(response.Body, provider.MaxErrorBytes))
	call := e.explain(Call{Status: response.StatusCode}, provider.ReadProblem(response.StatusCode, body), response.Header)
	e.report(call)
	e.copyHeader(response.Header)
	if call.Outcome == KeyRefused || call.Outcome == NoCredit {
		e.w.Header().Set(shouldRetryHeader, "false")
	}
	e.w.WriteHeader(response.StatusCode)
	redactor := provider.NewRedactor(e.grant.Key)
	_, _ = e.w.Write(redactor.Next(body))
	if len(body) < provider.MaxErrorBytes {
		_, _ = e.w.Write(redactor.Rest())
	}
}

// relay passes on each piece of a reply as it arrives. The meter sees it first, because an
// agent acts on a reply's last event without waiting for the end of the body.
func (e *exchange) relay(ctx context.Context, response *http.Response) {
	streamed := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	meter := newMeter(e.endpoint.Dialect, streamed)
	redactor := provider.NewRedactor(e.grant.Key)
	ended := func(outcome Outcome) Call {
		call := Call{Model: meter.model, Outcome: outcome, Status: response.StatusCode}
		call.Usage, call.Estimated = meter.usage(e.asked)
		if meter.problem != nil {
			return e.explain(call, *meter.problem, response.Header)
		}
		if outcome == CutOff {
			call.Message = e.endpoint.Name + "'s reply ended before it was complete."
		}
		return call
	}

	e.copyHeader(response.Header)
	e.w.WriteHeader(response.StatusCode)
	connection := http.NewResponseController(e.w)
	buffer := make([]byte, 32<<10)
	arrived := flushIfLate(connection)
	for {
		n, readErr := response.Body.Read(buffer)
		arrived()
		if meter.read(buffer[:n]); meter.finished {
			e.report(ended(Completed))
		}
		_, writeErr := e.w.Write(redactor.Next(buffer[:n]))
		switch {
		case writeErr != nil || (readErr != nil && ctx.Err() != nil):
			e.abort(ended(Abandoned))
		case errors.Is(readErr, io.EOF):
			if meter.answered {
				e.report(ended(Completed))
			}
			e.report(ended(CutOff))
			_, _ = e.w.Write(redactor.Rest())
			return
		case readErr != nil:
			e.report(ended(CutOff))
			_ = connection.Flush()
			panic(http.ErrAbortHandler)
		case connection.Flush() != nil:
			e.abort(ended(Abandoned))
		}
	}
}

// flushIfLate lets a reply's headers go out in one write with its first piece, unless that is slow
// to come. Nothing may be written until the function that it returns has been called.
func flushIfLate(connection *http.ResponseController) (arrived func()) {
	flushed := make(chan struct{})
	late := time.AfterFunc(headerDelay, func() {
		defer close(flushed)
		_ = connection.Flush() // The next write meets the same error.
	})
	return sync.OnceFunc(func() {
		if !late.Stop() {
			<-flushed
		}
	})
}

func (e *exchange) explain(call Call, problem provider.Problem, header http.Header) Call {
	call.Outcome = outcomes[problem.Kind]
	call.Message = problem.Message
	if call.Outcome == RateLimited {
		call.LimitedAt = e.now()
		call.RetryAt = provider.RetryAt(header, call.LimitedAt)
	}
	return call
}

// report passes on the first account of how a model call ended, and drops any later one.
func (e *exchange) report(call Call) {
	if !e.unreported {
		return
	}
	e.unreported = false
	if call.Model == "" || !slices.Contains(provider.All(), e.endpoint.ID) {
		call.Model = cmp.Or(e.asked().model, call.Model)
	}
	call.Model = provider.Redact(call.Model, e.grant.Key)
	call.Message = provider.Redact(call.Message, e.grant.Key)
	e.grant.Report(call)
}

// fail ends a call that has no reply fit to pass on.
func (e *exchange) fail(call Call) {
	e.report(call)
	writeError(e.w, http.StatusBadGateway, "api_error", call.Message)
}

// abort drops the connection, so that part of a reply cannot pass for the whole.
// It does not return.
func (e *exchange) abort(call Call) {
	e.report(call)
	panic(http.ErrAbortHandler)
}

func (e *exchange) copyHeader(from http.Header) {
	for name, values := range endToEnd(from) {
		for _, value := range values {
			e.w.Header().Add(name, provider.Redact(value, e.grant.Key))
		}
	}
}

// endToEnd returns the headers that mean the same on the other side of the gateway.
func endToEnd(header http.Header) http.Header {
	kept := header.Clone()
	for name := range strings.SplitSeq(strings.Join(header.Values("Connection"), ","), ",") {
		kept.Del(strings.TrimSpace(name))
	}
	for _, name := range []string{
		"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authenticate", "Proxy-Authorization",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Expect", "Content-Length", "Cookie", "Set-Cookie", "Alt-Svc",
	} {
		kept.Del(name)
	}
	return kept
}
