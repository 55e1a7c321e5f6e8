package pack

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// The limits of a package.
const (
	MaxBytes = 256 << 20
	MaxFiles = 50_000

	// maxIndexBytes bounds a zip archive's index, which is read whole before its files can be counted.
	maxIndexBytes = 32 << 20
	maxLinkBytes  = 4096
	maxLinkHops   = 8
)

// The refusals that name the limits.
var (
	ErrTooLarge     = fault.New(fault.TooLarge, "A package can hold at most 256 MB unpacked.")
	ErrTooManyFiles = fault.New(fault.TooLarge, "A package can hold at most 50,000 files.")
)

// Files holds a package's files by their paths from the folder of its COMPANY.md.
type Files map[string][]byte

// Paths returns the files' paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Digest changes whenever a path or a file's contents do.
func (f Files) Digest() string {
	hash := sha256.New()
	for _, name := range f.Paths() {
		fmt.Fprintf(hash, "%q %d\n", name, len(f[name]))
		hash.Write(f[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// WriteZip writes the files inside one folder. The same files always give the same bytes.
func (f Files) WriteZip(to io.Writer, folder string) error {
	archive := zip.NewWriter(to)
	for _, name := range f.Paths() {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(f[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}
