package desktop

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
)

// Chosen is the outcome of a dialog.
type Chosen struct {
	Path *string `json:"path" doc:"Null if the user cancelled."`
}

// ChooseFolder asks for a folder, starting as near to what the user has typed as exists.
func (s *Shell) ChooseFolder(typed string) (Chosen, error) {
	start, _ := datadir.Expand(strings.TrimSpace(typed)) // What is not yet a path starts at home.
	for len(start) > 1 && !isFolder(start) {
		start = filepath.Dir(start)
	}
	folder, err := s.modal(func(window Window) (string, error) { return window.ChooseFolder(firstFolder(start, "~")) })
	return Chosen{Path: optional.Of(folder)}, err
}

// Download is a file that the API offers.
type Download struct {
	Source string `json:"source" pattern:"^/api/" maxLength:"8000" doc:"The path and query of a GET route."`
	Name   string `json:"name,omitempty" maxLength:"1000" doc:"Suggested if the route names no file."`
}

// Save asks where a download should go, and writes it there whole or not at all. A route that
// refuses does so before the user is asked.
func (s *Shell) Save(ctx context.Context, download Download) (Chosen, error) {
	origin, _ := s.instance()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+download.Source, nil)
	if err != nil || !strings.HasPrefix(path.Clean(request.URL.Path), "/api/") {
		return Chosen{}, fault.New(fault.Invalid, "Only a file that the app offers under /api/ can be saved.")
	}
	reply, err := loopback.Do(request)
	if err != nil {
		return Chosen{}, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return Chosen{}, refusalIn(reply)
	}
	_, disposition, _ := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
	name := fileName(cmp.Or(disposition["filename"], download.Name, path.Base(request.URL.Path)))
	start := firstFolder(s.memory.get().SaveFolder, "~/Downloads", "~")
	target, err := s.modal(func(window Window) (string, error) { return window.ChooseSaveFile(start, name) })
	if err != nil || target == "" {
		return Chosen{}, err
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return Chosen{}, fault.New(fault.Refused, "%s is not an ordinary file, so nothing was saved. Choose another name.", target)
	}
	if err := writeFile(target, reply.Body); err != nil {
		return Chosen{}, fault.New(fault.Refused, "%s was not saved: %s.", target, causeOf(err))
	}
	s.remember(func(kept *remembered) { kept.SaveFolder = filepath.Dir(target) })
	return Chosen{Path: &target}, nil
}

// fileName keeps a name that an agent chose from leading to another folder, hiding, or reading as another.
func fileName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if r == '/' || r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, suggested)
	return cmp.Or(strings.TrimLeft(name, ".~ "), "file")
}

// causeOf words a failure to write without the temporary file's name.
func causeOf(err error) string {
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch {
	case errno == syscall.ENOSPC || errno == syscall.EDQUOT:
		return "the disk is full"
	case errors.Is(err, fs.ErrPermission) || errno == syscall.EROFS:
		return "you may not write to that folder"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the app could not produce all of it"
	case isErrno:
		return errno.Error()
	default:
		return err.Error()
	}
}

// firstFolder returns the first candidate that exists.
func firstFolder(candidates ...string) string {
	for _, candidate := range candidates {
		if folder, err := datadir.Expand(candidate); err == nil && isFolder(folder) {
			// The toolkit refuses a link to a folder.
			if resolved, err := filepath.EvalSymlinks(folder); err == nil {
				return resolved
			}
		}
	}
	return "/"
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
