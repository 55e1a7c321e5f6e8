package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Head is where a checkout stands, as far as another computer needs to know.
type Head struct {
	// Exists is false for a folder that is no checkout.
	Exists bool
	// Commit is empty before the first, and Branch when none is checked out.
	Commit, Branch string
	// Name and Email are whom the user commits as.
	Name, Email string
	// Shallow lists the commits at which a shallow clone's history ends.
	Shallow string
}

// IsCheckout reports whether folder is the top of one. A repository further up is another's business.
func IsCheckout(folder string) bool { return exists(filepath.Join(folder, ".git")) }

// History moves a checkout's commits to and from another computer, in bundles.
type History struct {
	Program Program
	Folder  string
}

func (h History) git() runner { return runner{Program: h.Program, dir: h.Folder} }

// Head describes the checkout.
func (h History) Head(ctx context.Context) (head Head, err error) {
	git := h.git()
	if head.Commit, err = git.resolve(ctx, "HEAD^{commit}"); err != nil {
		return head, err
	}
	branch, branchErr := git.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	name, nameErr := git.lookUp(ctx, "config", "user.name")
	email, emailErr := git.lookUp(ctx, "config", "user.email")
	shallow, err := h.ownPath(ctx, "shallow")
	head.Exists, head.Branch, head.Name, head.Email, head.Shallow = true, strings.TrimPrefix(branch, "refs/heads/"), name, email, noted(shallow)
	return head, cmp.Or(branchErr, nameErr, emailErr, err)
}

func (h History) ownPath(ctx context.Context, name string) (string, error) {
	path, err := h.git().line(ctx, "rev-parse", "--git-path", name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Folder, path)
	}
	return path, err
}

// Ignored lists what git ignores, with a slash after each folder that it ignores whole.
func (h History) Ignored(ctx context.Context) ([]string, error) {
	return h.git().list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}

// Has reports whether the repository holds a commit.
func (h History) Has(ctx context.Context, commit string) bool {
	if !objectID.MatchString(commit) {
		return false
	}
	found, _ := h.git().resolve(ctx, commit+"^{commit}")
	return found != ""
}

// Bundle writes HEAD's history to a file, without what a side that has the commit known already holds.
func (h History) Bundle(ctx context.Context, file, known string) error {
	if h.Has(ctx, known) {
		// Git refuses to make an empty bundle, as it would be if HEAD were behind that commit.
		if h.git().run(ctx, "bundle", "create", "--quiet", file, "HEAD", "^"+known) == nil {
			return nil
		}
	}
	return h.git().run(ctx, "bundle", "create", "--quiet", file, "HEAD")
}

func (h History) initialise(ctx context.Context, head Head) error {
	if IsCheckout(h.Folder) {
		return nil
	}
	args := []string{"init", "--quiet", "--template="}
	if len(head.Commit) == 64 {
		args = append(args, "--object-format=sha256")
	}
	return h.git().run(ctx, args...)
}

// Follow makes a mirror's repository stand where head does, and touches none of its files. bundle is
// empty if the commit is there already.
func (h History) Follow(ctx context.Context, head Head, bundle string) error {
	git := h.git()
	if err := h.initialise(ctx, head); err != nil {
		return err
	}
	if head.Shallow != "" {
		if err := os.WriteFile(filepath.Join(h.Folder, ".git", "shallow"), []byte(head.Shallow+"\n"), 0o600); err != nil {
			return err
		}
	}
	// A run that was killed can have left it.
	_ = os.Remove(filepath.Join(h.Folder, ".git", "index.lock"))
	steps := [][]string{
		{"config", "user.name", cmp.Or(head.Name, "Paperclip Desktop")},
		{"config", "user.email", cmp.Or(head.Email, "paperclip-desktop@localhost")},
		{"symbolic-ref", "HEAD", "refs/heads/" + cmp.Or(head.Branch, "detached")},
	}
	if bundle != "" {
		steps = append(steps, []string{"bundle", "unbundle", bundle})
	}
	if head.Commit != "" {
		steps = append(steps, []string{"update-ref", "HEAD", head.Commit}, []string{"read-tree", "--reset", head.Commit})
	}
	for _, args := range steps {
		if err := git.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Adopt takes in the commits that a mirror made on top of base, and touches no file. The checkout
// moves to them if it has not moved itself. Otherwise they go on the branch aside, and it reports false.
func (h History) Adopt(ctx context.Context, base, theirs Head, bundle, aside string) (moved bool, err error) {
	if !objectID.MatchString(theirs.Commit) {
		return false, fault.New(fault.Refused, "The other side named a commit that cannot be one.")
	}
	git := h.git()
	if err := h.initialise(ctx, theirs); err != nil {
		return false, err
	}
	if bundle != "" {
		// No ref is written, so the bundle's own names count for nothing.
		if err := git.run(ctx, "-c", "transfer.fsckObjects=true", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", bundle, "HEAD"); err != nil {
			return false, err
		}
	}
	if err := git.run(ctx, "rev-list", "--quiet", "--objects", theirs.Commit+"^{commit}", "--not", "--all"); err != nil {
		return false, err
	}
	ours, err := h.Head(ctx)
	switch {
	case err != nil || ours.Commit == theirs.Commit:
		return true, err
	case ours.Commit != base.Commit || (base.Exists && ours.Branch != base.Branch):
		return false, git.run(ctx, "update-ref", "refs/heads/"+aside, theirs.Commit)
	}
	// The first keeps what the user has staged, where that does not clash.
	if base.Commit == "" || git.run(ctx, "read-tree", "-i", "-m", base.Commit, theirs.Commit) != nil {
		if err := git.run(ctx, "read-tree", "--reset", theirs.Commit); err != nil {
			return false, err
		}
	}
	return true, git.run(ctx, "update-ref", "-m", "Work from another computer", "HEAD", theirs.Commit, base.Commit)
}
