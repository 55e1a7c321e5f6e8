package datadir

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
)

// Remove deletes a file or folder, named from the data folder, and follows no link out of it.
// Read-only folders, as in Go's module cache, go too.
func (d Dir) Remove(name string) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	err = fs.WalkDir(root.FS(), name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return root.Chmod(path, 0o700)
	})
	return cmp.Or(err, root.RemoveAll(name))
}
