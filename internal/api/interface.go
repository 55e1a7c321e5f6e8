package api

import (
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// interfaceHandler serves the built front end, and its page for every address that is a screen's.
func interfaceHandler(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		info, err := fs.Stat(files, name)
		isFile, isAsset := err == nil && !info.IsDir(), strings.HasPrefix(name, "assets/")
		if (r.Method != http.MethodGet && r.Method != http.MethodHead) || (isAsset && !isFile) {
			unknownRoute(w, r)
			return
		}
		if !isFile {
			name = "index.html"
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			writeError(w, r, fault.New(fault.Unavailable, "This build has no interface. Build it with `make build`."))
			return
		}
		header := w.Header()
		header.Set("Cache-Control", "no-cache")
		if isAsset {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		// Safari 16 does not count a WebSocket as 'self'. The gate has checked Host.
		header.Set("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "+
			"connect-src 'self' ws://"+r.Host+"; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
		header.Set("Referrer-Policy", "same-origin")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
