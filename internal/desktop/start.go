package desktop

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
)

const (
	// holderPatience is how long a process that has the data folder gets to finish starting or quitting.
	holderPatience = 15 * time.Second
	// holderPause is the time between looks at it, since a lock cannot be waited for with a deadline.
	holderPause = 100 * time.Millisecond
)

// loopback reaches an instance on this computer, by no proxy and no redirect.
var loopback = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Summons is what a second launch asks of the first.
type Summons struct {
	Link  string `json:"link,omitempty" maxLength:"2000" doc:"A paperclip-desktop link to a task."`
	Token string `json:"token,omitempty" maxLength:"2000" doc:"The launcher's activation token."`
}

// start starts the instance, or notes why it cannot. It reports whether another process was shown instead.
func (s *Shell) start(ctx context.Context) (handedOver bool) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.stop != nil {
		return false
	}
	stop, err := s.startOrHandOver(ctx)
	s.stop = stop
	if err != nil && ctx.Err() == nil {
		slog.Error("the app could not start", "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
	return stop == nil && err == nil
}

func (s *Shell) startOrHandOver(ctx context.Context) (stop func() error, err error) {
	patience, cancel := context.WithTimeout(ctx, holderPatience)
	defer cancel()
	for {
		stop, err := s.config.Start(ctx, s)
		holder, inUse := holderOf(err)
		if !inUse {
			return stop, err
		}
		if holder != "" {
			if answered, err := s.handOver(patience, holder); answered {
				return nil, err
			}
		}
		select {
		case <-patience.Done():
			return nil, err
		case <-time.After(holderPause):
		}
	}
}

// holderOf returns the address of the process that has the data folder, which is empty while it starts.
func holderOf(err error) (origin string, inUse bool) {
	refusal, isFault := errors.AsType[*fault.Error](err)
	if !isFault || refusal.Code != datadir.CodeInUse {
		return "", false
	}
	origin, _ = refusal.Details["url"].(string)
	return origin, true
}

// handOver has the instance at origin raise its window. One that has none is opened in the browser.
func (s *Shell) handOver(ctx context.Context, origin string) (answered bool, err error) {
	if s.config.Minimised && s.config.Link == "" {
		return true, nil
	}
	token := os.Getenv("XDG_ACTIVATION_TOKEN")
	if token == "" {
		token = os.Getenv("DESKTOP_STARTUP_ID")
	}
	body, _ := json.Marshal(Summons{Link: s.config.Link, Token: token}) // Strings always have an encoding.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, origin+"/api/desktop/show", bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	reply, err := loopback.Do(request)
	if err != nil {
		return false, err
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusOK {
		return true, nil
	}
	refusal := refusalIn(reply)
	if refusal.Code != ErrNoWindow.Code {
		return refusal.Code != ErrQuitting.Code, refusal
	}
	page, err := pageOfLink(s.config.Link)
	if err != nil {
		return true, err
	}
	if err := opener.Open(ctx, origin+page); err != nil {
		return true, fault.New(fault.Conflict, "%s is already running without a window, and no browser could be opened. "+
			"Open %s yourself, or stop that one and try again.", Name, origin+page)
	}
	return true, nil
}

// refusalIn reads an error reply of the API.
func refusalIn(reply *http.Response) *fault.Error {
	problem := struct{ Error, Code string }{Error: fmt.Sprintf("The app answered %s.", reply.Status)}
	_ = json.NewDecoder(reply.Body).Decode(&problem) // The status stands in for a body of another shape.
	return fault.New(fault.Refused, "%s", problem.Error).WithCode(problem.Code)
}

// Answer raises the window for a second launch.
func (s *Shell) Answer(summons Summons) error {
	select {
	case <-s.leaving:
		return ErrQuitting
	default:
		s.OpenLink(summons.Link, summons.Token)
		return nil
	}
}

// ErrQuitting tells a second launch to wait for the data folder, since this process is about to let go of it.
var ErrQuitting = fault.New(fault.Unavailable, "The app is quitting.").WithCode("quitting")

func (s *Shell) failed() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

func (s *Shell) stopInstance() error {
	s.starting.Lock()
	defer s.starting.Unlock()
	stop := s.stop
	s.stop = nil
	if stop == nil {
		return nil
	}
	return stop()
}
