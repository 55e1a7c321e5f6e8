package mirror

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// endMarkBytes is the length of the zeros that end a tar.
const endMarkBytes = 1024

// Pack writes a tar of the files among names. One that has changed since the scan is sent as it
// is now, and manifest is brought in line with what was sent.
func Pack(out io.Writer, folder string, manifest Manifest, names []string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return explain(folder, err)
	}
	defer root.Close()
	archive := tar.NewWriter(out)
	for _, name := range names {
		if manifest[name].Kind != File {
			continue
		}
		sent, err := packFile(archive, root, name, manifest[name].Mode)
		if manifest[name] = sent; errors.Is(err, fs.ErrNotExist) {
			delete(manifest, name)
		} else if err != nil {
			return explain(name, err)
		}
	}
	return archive.Close()
}

func packFile(archive *tar.Writer, root *os.Root, name string, mode fs.FileMode) (Entry, error) {
	file, err := openFile(root, name)
	if err != nil {
		return Entry{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Size: info.Size(), Mode: int64(mode), Format: tar.FormatGNU})
	}
	if err != nil {
		return Entry{}, err
	}
	sent, err := digest(io.TeeReader(io.LimitReader(file, info.Size()), archive), mode)
	if err == nil && sent.Size < info.Size() {
		err = fault.New(fault.Unavailable, "%.200q was being written while it was copied.", name)
	}
	return sent, err
}

// stage reads a whole archive into a folder of its own, under numbers, and returns where each file
// is. So the order of its entries does not matter, and a name in it is never a place to write.
func stage(root *os.Root, staging string, in io.Reader, wanted Manifest, mostBytes int64) (map[string]string, error) {
	// Its N goes down by what has been read.
	counted := &io.LimitedReader{R: in, N: math.MaxInt64}
	staged, archive := map[string]string{}, tar.NewReader(counted)
	for {
		before := counted.N
		header, err := archive.Next()
		// To the reader, an archive that is cut between two files looks whole.
		if errors.Is(err, io.EOF) && before-counted.N < endMarkBytes {
			return nil, io.ErrUnexpectedEOF
		}
		if errors.Is(err, io.EOF) {
			// What carries the archive may still have a failure to report.
			_, err = io.CopyN(io.Discard, in, 1<<20)
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return staged, err
		}
		if err != nil {
			return nil, err
		}
		name := path.Clean(header.Name)
		if header.Typeflag == tar.TypeDir && wanted[name].Kind == Folder {
			continue
		}
		if header.Typeflag != tar.TypeReg || wanted[name].Kind != File || staged[name] != "" {
			return nil, fault.New(fault.Refused, "The other side sent %.200q, which it had not listed. Nothing was changed.", header.Name)
		}
		if mostBytes -= header.Size; mostBytes < 0 {
			return nil, fault.New(fault.Refused, "There is not enough free disk space for the workspace's files. Nothing was changed.")
		}
		staged[name] = path.Join(staging, strconv.Itoa(len(staged)))
		if err := writeStaged(root, staged[name], archive, wanted[name].Mode); err != nil {
			return nil, explain(name, err)
		}
	}
}

func writeStaged(root *os.Root, name string, content io.Reader, mode fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = copyFile(file, content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}
