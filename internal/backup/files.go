package backup

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// move renames durably, and makes the folder that it needs.
func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(syncFolder(filepath.Dir(to)), syncFolder(filepath.Dir(from)))
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func save(folder, name string, content io.Reader) error {
	root, err := datadir.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = atomicfile.Write(root, name, content)
	return err
}

func saveJSON(file string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return save(filepath.Dir(file), filepath.Base(file), bytes.NewReader(encoded))
}

func loadJSON(file string, value any) error {
	encoded, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, value)
}
