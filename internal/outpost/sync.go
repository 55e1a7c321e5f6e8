package outpost

import (
	"context"
	"io"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
)

// Pair is a folder on this computer, and its mirror there.
type Pair struct {
	Client      *Client
	Here, There string
	// Git is asked only for a folder that is, or becomes, a checkout.
	Git func(context.Context) (git.Program, error)
	// Scratch is a folder on this computer.
	Scratch string
}

// Snapshot is what both sides held when the folder went out.
type Snapshot struct {
	Files mirror.Manifest
	Head  git.Head
}

func (p Pair) history(ctx context.Context) (git.History, error) {
	program, err := p.Git(ctx)
	return git.History{Program: program, Folder: p.Here}, err
}

func (p Pair) snapshot(ctx context.Context) (here Snapshot, history git.History, err error) {
	var ignored []string
	if git.IsCheckout(p.Here) {
		if history, err = p.history(ctx); err == nil {
			here.Head, err = history.Head(ctx)
		}
		if err == nil {
			ignored, err = history.Ignored(ctx)
		}
	}
	if err == nil {
		here.Files, err = mirror.Scan(ctx, p.Here, ignored, nil)
	}
	return here, history, err
}

// Push makes the mirror match the folder. What git ignores stays where it is, on both sides.
func (p Pair) Push(ctx context.Context) (Snapshot, error) {
	here, history, err := p.snapshot(ctx)
	if err != nil {
		return here, err
	}
	there, err := p.Client.call(ctx, request{Op: opSurvey, Folder: p.There, Manifest: here.Files}, nil, nil)
	if err != nil {
		return here, err
	}
	if changed := mirror.Changed(there.Manifest, here.Files); len(changed) > 0 {
		_, err = p.Client.call(ctx, request{Op: opApply, Folder: p.There, Manifest: here.Files},
			func(out io.Writer) error { return mirror.Pack(out, p.Here, here.Files, changed) }, nil)
	}
	if err != nil || (!here.Head.Exists && !there.Head.Exists) {
		return here, err
	}
	asked := request{Op: opFollow, Folder: p.There, Head: here.Head, HasBundle: here.Head.Commit != "" && here.Head.Commit != there.Head.Commit}
	_, err = p.Client.call(ctx, asked, func(out io.Writer) error {
		if !asked.HasBundle {
			return nil
		}
		return sendBundle(ctx, history, p.Scratch, there.Head.Commit, out)
	}, nil)
	return here, err
}

// Return is what came back.
type Return struct {
	mirror.Outcome
	// Branch is where the mirror's commits are, if the folder's own history had moved on.
	Branch string
	// Gone says that the mirror was no longer there, so nothing was changed.
	Gone bool
}

// Pull brings back what has changed there since base, and overwrites nothing that has changed here.
// label goes into the names of what is set aside. At most mostBytes are taken, unless that is zero.
func (p Pair) Pull(ctx context.Context, base Snapshot, label string, mostBytes int64) (returned Return, err error) {
	there, err := p.Client.call(ctx, request{Op: opSurvey, Folder: p.There, Manifest: base.Files}, nil, nil)
	if returned.Gone = there.Fresh; err != nil || there.Fresh {
		return returned, err
	}
	if changed := mirror.Changed(base.Files, there.Manifest); len(changed) > 0 {
		plan := mirror.Plan{Base: base.Files, Wanted: there.Manifest, Aside: "." + label, MostBytes: mostBytes}
		_, err = p.Client.call(ctx, request{Op: opPack, Folder: p.There, Manifest: there.Manifest, Names: changed}, nil, func(in io.Reader) (err error) {
			returned.Outcome, err = mirror.Apply(p.Here, plan, in)
			return err
		})
	}
	if err != nil || there.Head.Commit == "" || there.Head.Commit == base.Head.Commit {
		return returned, err
	}
	aside := "paperclip/" + label
	moved, err := p.pullHistory(ctx, base.Head, there.Head, aside, mostBytes)
	if err == nil && !moved {
		returned.Branch = aside
	}
	return returned, err
}

func (p Pair) pullHistory(ctx context.Context, base, theirs git.Head, aside string, mostBytes int64) (moved bool, err error) {
	history, err := p.history(ctx)
	if err != nil {
		return false, err
	}
	if git.IsCheckout(p.Here) && history.Has(ctx, theirs.Commit) {
		return history.Adopt(ctx, base, theirs, "", aside)
	}
	err = withBundle(p.Scratch, func(bundle *os.File) error {
		_, err := p.Client.call(ctx, request{Op: opBundle, Folder: p.There, Head: base}, nil, func(in io.Reader) error {
			if mostBytes > 0 {
				in = io.LimitReader(in, mostBytes)
			}
			_, err := io.Copy(bundle, in)
			return err
		})
		if err == nil {
			moved, err = history.Adopt(ctx, base, theirs, bundle.Name(), aside)
		}
		return err
	})
	return moved, err
}
