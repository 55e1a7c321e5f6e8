package desktop

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// OpenLink raises the window, on the task that link names if it is not empty.
func (s *Shell) OpenLink(link, token string) {
	page, err := pageOfLink(link)
	s.show(page, token)
	go s.explain(err)
}

func (s *Shell) show(page, token string) {
	if page != "" {
		s.navigate(page)
	}
	s.withWindow(func(window Window) { window.Raise(token) })
}

// explain shows an error that has no page to appear on.
func (s *Shell) explain(err error) {
	if err != nil {
		s.ask(Question{Heading: "That link cannot be opened", Detail: err.Error(), Buttons: []string{"OK"}})
	}
}

// navigate shows a screen without loading the page again, unless another page has taken the app's place.
func (s *Shell) navigate(page string) {
	s.mu.Lock()
	origin, listening := s.origin, s.listening
	if !listening {
		s.wanted = page
	}
	s.mu.Unlock()
	if listening {
		s.eval("if (%s) location.assign(%s)", command("go", page), quote(address(origin, page)))
	}
}

// firstAddress is where a window that has just opened goes, or "" if there is no instance.
func (s *Shell) firstAddress(ctx context.Context) string {
	s.mu.Lock()
	origin, page, failure := s.origin, s.wanted, s.failure
	s.mu.Unlock()
	if failure != nil {
		return ""
	}
	if page == "" && s.lastCompany(ctx) != "" {
		page = s.memory.get().Page
	}
	return address(origin, page)
}

// lastCompany returns the prefix of the company whose screen was shown last, or "" if there is none, or it is gone.
func (s *Shell) lastCompany(ctx context.Context) string {
	_, data := s.instance()
	if data == nil {
		return ""
	}
	path, _, _ := strings.Cut(strings.TrimPrefix(s.memory.get().Page, "/"), "?")
	prefix, _, _ := strings.Cut(strings.ToUpper(path), "/")
	exists, err := store.Value(ctx, data.Read, func(tx *store.Tx) (bool, error) { return tx.IssuePrefixTaken(ctx, prefix) })
	if err != nil || !exists {
		return ""
	}
	return prefix
}

// address marks a page as the window's, which is how the front end tells it from a browser's.
func address(origin, page string) string {
	parsed, err := url.ParseRequestURI(page)
	if err != nil {
		parsed = &url.URL{Path: "/"}
	}
	query := parsed.Query()
	query.Set("shell", "window")
	return origin + (&url.URL{Path: parsed.Path, RawQuery: query.Encode()}).RequestURI()
}

func (s *Shell) eval(format string, args ...any) {
	s.withWindow(func(window Window) { window.Eval(fmt.Sprintf(format, args...)) })
}

// command is a script that tells the app's page to do something, and is true if no page did.
func command(name, value string) string {
	return fmt.Sprintf(`dispatchEvent(new CustomEvent("desktop", {cancelable: true, detail: {%s: %s}}))`, name, quote(value))
}

// quote escapes "<" too, so the result cannot end a script element.
func quote(value string) string {
	quoted, _ := json.Marshal(value) // A string always has an encoding.
	return string(quoted)
}
