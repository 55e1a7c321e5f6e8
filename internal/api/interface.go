package api

import (
	"bytes"
	"cmp"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// GalleryPath is where the fixture gallery is served.
const GalleryPath = "/gallery/"

const (
	sharedPolicy = "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
	cacheForever = "max-age=31536000, immutable"
)

// builtTypes spares reading the system's list of types, which is slow and may be wrong.
var builtTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".json": "application/json", ".svg": "image/svg+xml", ".woff2": "font/woff2",
}

// serveInterface serves the built front end, and its page for every address that is a screen's.
func (s *Server) serveInterface(w http.ResponseWriter, r *http.Request) {
	if within(r.URL.Path, "/gallery") {
		serveGallery(w, r, s.Interface)
		return
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	isScreen := !isFile(s.Interface, name) && !strings.HasPrefix(name, "assets/")
	if isScreen {
		name = "index.html"
	}
	// Safari 16 does not count a WebSocket as 'self'. The gate has checked Host.
	content, found := readBuilt(w, r, s.Interface, name, "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "+
		"connect-src 'self' ws://"+r.Host+"; "+sharedPolicy)
	if !found {
		return
	}
	if isScreen {
		if by, admitted := s.readerOf(r); admitted {
			s.sendWithReads(w, r, by, content)
			return
		}
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// serveGallery serves the gallery's files at their exact addresses. Its pages can load from and
// connect to the gallery and the paths in beyond, and nothing else, so no story reaches the API.
func serveGallery(w http.ResponseWriter, r *http.Request, files fs.FS, beyond ...string) {
	origin := "http://" + r.Host
	sources := origin + strings.Join(append([]string{GalleryPath}, beyond...), " "+origin)
	_, name, _ := strings.Cut(r.URL.Path, GalleryPath)
	name = "gallery/" + cmp.Or(name, "index.html")
	policy := "default-src " + sources + "; style-src " + sources + " 'unsafe-inline'; img-src " + sources + " data:; " + sharedPolicy
	if content, found := readBuilt(w, r, files, name, policy); found {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}

// readBuilt sets the headers that go with a file, or else answers that there is none.
func readBuilt(w http.ResponseWriter, r *http.Request, files fs.FS, name, policy string) (content []byte, found bool) {
	content, err := fs.ReadFile(files, name)
	if err != nil && (name == "index.html" || name == "gallery/index.html") {
		writeError(w, r, fault.New(fault.Unavailable, "This build has no interface. Build it with `make build`."))
		return nil, false
	}
	if err != nil || (r.Method != http.MethodGet && r.Method != http.MethodHead) {
		unknownRoute(w, r)
		return nil, false
	}
	header := w.Header()
	header.Set("Cache-Control", "no-cache")
	if path.Base(path.Dir(name)) == "assets" {
		header.Set("Cache-Control", "public, "+cacheForever)
	}
	if mediaType, isKnown := builtTypes[path.Ext(name)]; isKnown {
		header.Set("Content-Type", mediaType)
	}
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "same-origin")
	return content, true
}

func isFile(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && !info.IsDir()
}
