package api

import (
	"encoding/json"
	"io/fs"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
)

const (
	// ComparePage is the review screen.
	ComparePage = GalleryPath + "compare.html"
	// reviewPath is outside GalleryPath, so that stories cannot reach it.
	reviewPath     = "/review/"
	largestVerdict = 64 << 10
)

// noRuns stands for the runs of a process that has no instance.
type noRuns struct{}

func (noRuns) Busy() bool    { return false }
func (noRuns) Owns(int) bool { return false }

// Gallery returns a server for the gallery alone, which answers only this user. Given a
// comparison, it also serves the review of it, and / leads there.
func Gallery(files fs.FS, comparison review.Folder) *http.Server {
	routes, home := http.NewServeMux(), GalleryPath
	routes.HandleFunc("/", unknownRoute)
	if comparison != "" {
		home = ComparePage
		reviewRoutes(routes, comparison)
	}
	routes.Handle("GET /{$}", http.RedirectHandler(home, http.StatusFound))
	return gate(func(w http.ResponseWriter, r *http.Request, from *client) error {
		if err := from.checkPeer(noRuns{}, noRuns{}); err != nil {
			return err
		}
		switch {
		case r.URL.Path == ComparePage:
			serveGallery(w, r, files, reviewPath)
		case within(r.URL.Path, "/gallery"):
			serveGallery(w, r, files)
		default:
			routes.ServeHTTP(w, r)
		}
		return nil
	})
}

func reviewRoutes(routes *http.ServeMux, comparison review.Folder) {
	route := func(method, path string, handle func(http.ResponseWriter, *http.Request) error) {
		routes.HandleFunc(method+" "+reviewPath+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			err := checkSite(r)
			if err == nil {
				err = handle(w, r)
			}
			if err != nil {
				writeError(w, r, err)
			}
		})
	}
	sendReport := func(w http.ResponseWriter, _ *http.Request) error {
		report, err := comparison.Report()
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(report) // The caller has gone if this fails.
		return nil
	}
	route(http.MethodGet, "report", sendReport)
	route(http.MethodGet, "images/{name}", func(w http.ResponseWriter, r *http.Request) error {
		image, err := comparison.Image("images/" + r.PathValue("name"))
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "image/png")
		w.Header().Set("Cache-Control", "private, "+cacheForever)
		_, _ = w.Write(image) // The caller has gone if this fails.
		return nil
	})
	route(http.MethodPut, "verdicts/{id}", func(w http.ResponseWriter, r *http.Request) error {
		var verdict review.Verdict
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestVerdict)).Decode(&verdict); err != nil {
			return fault.New(fault.Invalid, "A verdict is a JSON object of at most %d kB, with a decision, a note and a fingerprint.", largestVerdict>>10)
		}
		if err := comparison.Decide(r.PathValue("id"), verdict); err != nil {
			return err
		}
		return sendReport(w, r)
	})
}
