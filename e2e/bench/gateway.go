package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	openStreams = 50
	// tokenInterval is the pace of each reply.
	tokenInterval = 20 * time.Millisecond
	timedCalls    = 100
	gatewayGoal   = time.Millisecond
)

// measureGateway times the first byte of a model's reply, straight from the provider and through
// the server's gateway by turns, while other replies stream through that.
func measureGateway(ctx context.Context, b *bench) (err error) {
	provider := httptest.NewServer(http.HandlerFunc(playProvider))
	defer provider.Close()
	s, err := b.newServer("--provider-url", "anthropic="+provider.URL)
	if err != nil {
		return err
	}
	if _, err := s.start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	through, err := borrowPass(ctx, b, s)
	if err != nil {
		return err
	}
	direct := modelCaller{http: through.http, base: provider.URL}

	ctx, end := context.WithCancelCause(ctx)
	var streaming sync.WaitGroup
	defer streaming.Wait()
	defer end(nil)
	for range openStreams {
		reply, err := through.call(ctx, "?endless", modelRequest(1))
		if err != nil {
			return err
		}
		streaming.Go(func() { end(errors.Join(errors.New("an open stream ended"), drain(reply))) })
	}

	results := table{{"First byte with 50 streams open, medians", "Direct", "Through the gateway", "Added", "Goal", ""}}
	for _, kilobytes := range []int{10, 100, 400} {
		request := modelRequest(kilobytes)
		var straight, relayed []time.Duration
		for range timedCalls {
			first, firstErr := direct.firstByte(ctx, request)
			second, secondErr := through.firstByte(ctx, request)
			if err := errors.Join(firstErr, secondErr, context.Cause(ctx)); err != nil {
				return err
			}
			straight, relayed = append(straight, first), append(relayed, second)
		}
		added := median(relayed) - median(straight)
		results.add(fmt.Sprintf("A request of %d kB", kilobytes), median(straight), median(relayed), added, gatewayGoal, verdict(added < gatewayGoal))
	}
	results.show()
	return nil
}

// borrowPass starts a run whose program only hands over its address and token for the gateway.
// Calls with those are checked against budgets, metered and booked like any agent's.
func borrowPass(ctx context.Context, b *bench, s *server) (modelCaller, error) {
	pipe, err := b.namedPipe()
	if err != nil {
		return modelCaller{}, err
	}
	defer pipe.Close()
	program := filepath.Join(filepath.Dir(pipe.Name()), "agent")
	const script = "#!/bin/sh\n" + `echo "$ANTHROPIC_BASE_URL $(cat <&3)" >"${0%/*}/pipe"; exec sleep 3600`
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		return modelCaller{}, err
	}
	companyID, err := s.create(ctx, "/companies", object{"name": "Lantern Maps", "budgetMonthlyCents": 1_000_000})
	if err != nil {
		return modelCaller{}, err
	}
	company := "/companies/" + companyID
	_, accountErr := s.post(ctx, company+"/ai-connections", object{
		"provider": "anthropic", "method": "api_key", "name": "Bench", "ownership": "personal", "apiKey": "sk-bench-0123456789abcdef", "agentIds": []string{},
	})
	agentID, agentErr := s.create(ctx, company+"/agents", object{"name": "Mara", "adapterType": "claude_local", "adapterConfig": object{"command": program}})
	_, wakeErr := s.post(ctx, "/agents/"+agentID+"/wakeup", object{})
	if err := errors.Join(accountErr, agentErr, wakeErr); err != nil {
		return modelCaller{}, err
	}
	line, err := readLine(ctx, pipe)
	base, token, _ := strings.Cut(line, " ")
	return modelCaller{http: s.http, base: base, token: token}, err
}

type modelCaller struct {
	http        *http.Client
	base, token string
}

// call returns a reply's body once its first byte has arrived.
func (m modelCaller) call(ctx context.Context, query string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.base+"/v1/messages"+query, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("X-Api-Key", m.token)
	response, err := m.http.Do(request)
	if err != nil {
		return nil, err
	}
	if _, err = response.Body.Read(make([]byte, 1)); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("a model call was answered with %s", response.Status)
	}
	if err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response.Body, nil
}

func (m modelCaller) firstByte(ctx context.Context, body []byte) (time.Duration, error) {
	began := time.Now()
	reply, err := m.call(ctx, "", body)
	if err != nil {
		return 0, err
	}
	return time.Since(began), drain(reply)
}

func drain(reply io.ReadCloser) error {
	_, err := io.Copy(io.Discard, reply)
	return errors.Join(err, reply.Close())
}

// modelRequest returns a conversation of about that size.
func modelRequest(kilobytes int) []byte {
	var messages []object
	for size, tasks := 0, sampleTasks(taskCount); size < kilobytes*1000; tasks = tasks[1:] {
		messages = append(messages, object{"role": "user", "content": tasks[0]["description"]})
		size += len(fmt.Sprint(messages[len(messages)-1]))
	}
	body, _ := json.Marshal(object{"model": "claude-sonnet-4-5", "stream": true, "messages": messages}) // It is all text.
	return body
}

// playProvider streams a reply in Anthropic's format, of one word or without end.
func playProvider(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	if r.Method == http.MethodGet {
		_, _ = io.WriteString(w, `{"data":[]}`)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, members string) {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, members)
		_ = http.NewResponseController(w).Flush()
	}
	send("message_start", `,"message":{"model":"claude-sonnet-4-5","usage":{"input_tokens":100,"output_tokens":1}}`)
	for more := true; more && rest(r.Context(), tokenInterval) == nil; more = r.URL.Query().Has("endless") {
		send("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":" word"}`)
	}
	send("message_delta", `,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":2}`)
	send("message_stop", "")
}
