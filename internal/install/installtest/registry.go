// Package installtest serves an npm registry on loopback, which has one package: agent 1.2.3.
package installtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// What the package can install.
const (
	Working = "#!/bin/sh\necho agent 1.2.3\n"
	Broken  = "#!/bin/sh\necho 'no build for this computer' >&2; exit 1\n"
)

// Like Claude Code, the package needs its install script.
const manifest = `"name": "agent", "version": "1.2.3", "bin": {"agent": "agent"}, "scripts": {"postinstall": "cp real agent"}`

// Registry is a running one.
type Registry struct {
	URL string
	// Executable is what the package installs.
	Executable atomic.Value
	// Stall stops a download half way, and Down drops every connection.
	Stall, Down atomic.Bool
	Downloads   atomic.Int32
}

// Serve runs a registry until the test ends.
func Serve(t testing.TB) *Registry {
	t.Helper()
	r := &Registry{}
	r.Executable.Store(Working)
	routes := http.NewServeMux()
	routes.HandleFunc("/agent", func(w http.ResponseWriter, _ *http.Request) {
		if r.Down.Load() {
			panic(http.ErrAbortHandler)
		}
		_, _ = fmt.Fprintf(w, `{"name": "agent", "dist-tags": {"latest": "1.2.3"}, "versions": {"1.2.3": {%s, "dist": {"tarball": "%s/agent/-/agent-1.2.3.tgz"}}}}`, manifest, r.URL)
	})
	routes.HandleFunc("/agent/-/", r.serveTarball)
	server := httptest.NewUnstartedServer(routes)
	r.URL = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return r
}

func (r *Registry) serveTarball(w http.ResponseWriter, request *http.Request) {
	r.Downloads.Add(1)
	bulk := make([]byte, 400<<10)
	rand.Read(bulk)
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for name, content := range map[string]string{"package.json": "{" + manifest + "}", "agent": Broken, "real": r.Executable.Load().(string), "bulk": string(bulk)} {
		_ = archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o755, Size: int64(len(content))})
		_, _ = archive.Write([]byte(content))
	}
	_, _ = archive.Close(), zipper.Close()
	if r.Stall.Load() {
		_, _ = w.Write(packed.Next(packed.Len() / 2))
		<-request.Context().Done()
	}
	_, _ = w.Write(packed.Bytes())
}
