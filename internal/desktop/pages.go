package desktop

import (
	"context"
	"net/http"
	"time"

	g "maragu.dev/gomponents"
)

// Trouble is why the instance did not start, in whole sentences.
type Trouble struct {
	Cause, Step string
	// Restore puts the last backup in place of a damaged database. It is nil where that is no remedy.
	Restore func(context.Context) error
}

// Hop serves a page that moves on to address. The toolkit has no start-URL option, and its own
// scheme carries neither WebSockets nor uploads.
func Hop(address string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { render(w, hopPage(address)) })
}

func render(w http.ResponseWriter, page g.Node) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_ = page.Render(w) // It fails only if the window has gone.
}

// pages leads to the instance, or says why there is none and takes the user's answer.
func (s *Shell) pages(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		failure := s.failed()
		if failure == nil {
			render(w, hopPage(s.firstAddress(ctx)))
			return
		}
		var outcome string
		if r.URL.Query().Has("tried") {
			// The time makes the same failure twice show a change.
			outcome = "Tried again at " + time.Now().Format(time.TimeOnly) + ", without success."
		}
		render(w, failurePage(s.config.Explain(failure), s.config.DataDir, outcome))
	})
	action := func(path string, act func() error) {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, _ *http.Request) {
			if err := act(); err != nil {
				http.Error(w, s.config.Explain(err).Cause, http.StatusConflict)
				return
			}
			w.WriteHeader(http.StatusNoContent) // The toolkit takes silence for a failure.
		})
	}
	action("/retry", func() error {
		s.retry(ctx)
		return nil
	})
	action("/restore", func() error {
		err := s.restore(ctx)
		if err == nil {
			s.retry(ctx)
		}
		return err
	})
	action("/quit", func() error {
		if s.failed() != nil {
			go s.Quit()
		}
		return nil
	})
	return mux
}

func (s *Shell) retry(ctx context.Context) {
	if handedOver := s.start(ctx); handedOver {
		go s.Quit()
	}
}

// restore holds off quitting, so that closing the window does not cut it short.
func (s *Shell) restore(ctx context.Context) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	if failure := s.failed(); failure != nil {
		if restore := s.config.Explain(failure).Restore; restore != nil {
			return restore(ctx)
		}
	}
	return nil
}
