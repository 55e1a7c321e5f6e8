// Package frontend carries the built interface inside the binary.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var embedded embed.FS

// Files returns what `npm run build` wrote to dist. It has no index.html when
// the binary was compiled before the interface was built.
func Files() fs.FS {
	files, err := fs.Sub(embedded, "dist")
	if err != nil {
		panic(err) // Sub fails only for a malformed name.
	}
	return files
}
