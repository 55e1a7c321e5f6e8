package outpost

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

const (
	// MirrorsFolder, under the base, has a folder for each task's mirrors.
	MirrorsFolder = "work"
	// mirrorLifetime is how long one is kept for its ignored files, such as installed packages.
	mirrorLifetime = 30 * 24 * time.Hour
)

func pruneMirrors(base string) {
	all, _ := os.ReadDir(filepath.Join(base, MirrorsFolder))
	for _, one := range all {
		if info, err := one.Info(); err == nil && time.Since(info.ModTime()) > mirrorLifetime {
			_ = mirror.RemoveAll(filepath.Join(base, MirrorsFolder, one.Name())) // The next start tries again.
		}
	}
}

// RemoveMirrors deletes the mirrors on a machine whose names begin with prefix. base is as in Launch.
func RemoveMirrors(ctx context.Context, machine Machine, base, prefix string) error {
	mirrors := Quote(path.Join(base, MirrorsFolder)+"/"+prefix) + "*"
	_, err := machine.Run(ctx, `cd 2>/dev/null; chmod -R u+rwX -- `+mirrors+` 2>/dev/null; rm -rf -- `+mirrors, "")
	return err
}

func (s *server) history(ctx context.Context, folder string) (git.History, error) {
	path, err := s.search.Find(ctx, "git", "")
	if err != nil {
		return git.History{}, fault.New(fault.Refused, "The workspace is a git repository, and git is not installed there.")
	}
	program, err := git.NewProgram(ctx, path, entries(s.variables(ctx)))
	return git.History{Program: program, Folder: folder}, err
}

// survey describes a mirror, which it makes if need be. The request's manifest is what not to ignore.
func (s *server) survey(ctx context.Context, asked request) (answered reply, err error) {
	_, statErr := os.Stat(asked.Folder)
	answered.Fresh = statErr != nil
	now := time.Now()
	if err := errors.Join(os.MkdirAll(asked.Folder, 0o700), os.Chtimes(filepath.Dir(asked.Folder), now, now)); err != nil {
		return answered, err
	}
	var ignored []string
	if git.IsCheckout(asked.Folder) {
		history, err := s.history(ctx, asked.Folder)
		if err == nil {
			answered.Head, err = history.Head(ctx)
		}
		if err == nil {
			ignored, err = history.Ignored(ctx)
		}
		if err != nil {
			return answered, err
		}
	}
	answered.Manifest, err = mirror.Scan(ctx, asked.Folder, ignored, asked.Manifest)
	return answered, err
}

func (s *server) apply(ctx context.Context, asked request, upload io.Reader) error {
	present, err := s.survey(ctx, asked)
	if err == nil {
		_, err = mirror.Apply(asked.Folder, mirror.Plan{Base: present.Manifest, Wanted: asked.Manifest}, upload)
	}
	return err
}

func (s *server) pack(asked request, download io.Writer) error {
	buffered := bufio.NewWriterSize(download, 128<<10)
	return errors.Join(mirror.Pack(buffered, asked.Folder, asked.Manifest, asked.Names), buffered.Flush())
}

func (s *server) follow(ctx context.Context, asked request, upload io.Reader) error {
	if !asked.Head.Exists {
		return mirror.RemoveAll(filepath.Join(asked.Folder, ".git"))
	}
	history, err := s.history(ctx, asked.Folder)
	if err != nil {
		return err
	}
	if !asked.HasBundle {
		return history.Follow(ctx, asked.Head, "")
	}
	return withBundle(s.info.Scratch, func(bundle *os.File) error {
		if _, err := io.Copy(bundle, upload); err != nil {
			return err
		}
		return history.Follow(ctx, asked.Head, bundle.Name())
	})
}

func (s *server) bundle(ctx context.Context, asked request, download io.Writer) error {
	history, err := s.history(ctx, asked.Folder)
	if err != nil {
		return err
	}
	return sendBundle(ctx, history, s.info.Scratch, asked.Head.Commit, download)
}

func withBundle(scratch string, use func(*os.File) error) error {
	file, err := os.CreateTemp(scratch, "*.bundle")
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	return use(file)
}

func sendBundle(ctx context.Context, history git.History, scratch, known string, out io.Writer) error {
	return withBundle(scratch, func(placeholder *os.File) error {
		if err := history.Bundle(ctx, placeholder.Name(), known); err != nil {
			return err
		}
		// Git has put a new file in its place.
		bundle, err := os.Open(placeholder.Name())
		if err != nil {
			return err
		}
		defer bundle.Close()
		_, err = io.Copy(out, bundle)
		return err
	})
}
