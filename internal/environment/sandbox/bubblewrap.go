package sandbox

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// patience is how long past its grace the inner supervisor may take. An agent can suspend it.
	patience       = 2 * time.Second
	complaintBytes = 400
)

// startInBubblewrap puts a second supervisor inside, since a signal to bubblewrap ends the whole
// sandbox at once and would leave the program no time to stop.
func (s *Sandbox) startInBubblewrap(ctx context.Context, spec environment.Spec) (environment.Process, error) {
	if s.host.Bubblewrap == "" {
		return nil, unavailable("The sandbox needs bubblewrap, which is not installed. Install it with: %s", installCommand(exists))
	}
	outer, err := s.host.Outside.Start(ctx, environment.Spec{
		Path: s.host.Bubblewrap, Dir: "/", Grace: runnerd.ShortGrace,
		Args: append(bubblewrapArgs(s.view), "--", resolved(s.host.Supervisor), runnerd.ConfineFlag),
	})
	if err != nil {
		return nil, err
	}
	complaint := make(chan string, 1)
	go func() { complaint <- opening(outer.Stderr()) }()
	forget := context.AfterFunc(ctx, outer.Stop)
	inner, err := runnerd.Start(ctx, runnerd.Link{ReadCloser: io.NopCloser(outer.Stdout()), WriteCloser: outer.Stdin()}, spec)
	forget()
	if err == nil {
		return &nested{Process: inner, outer: outer, grace: spec.Grace}, nil
	}
	end(outer)
	if fault.KindOf(err) != fault.Internal || ctx.Err() != nil {
		return nil, err
	}
	return nil, explainBubblewrap(cmp.Or(<-complaint, err.Error()), kernelSetting)
}

// opening reads a stream to its end, and returns how it began.
func opening(stream io.Reader) string {
	first, _ := io.ReadAll(io.LimitReader(stream, complaintBytes))
	_, _ = io.Copy(io.Discard, stream)
	return text.Line(string(first), complaintBytes)
}

func end(outer environment.Process) {
	outer.Stop()
	_, _ = io.Copy(io.Discard, outer.Stdout())
	_, _ = outer.Wait() // However it ended, nothing is left of it.
}

// nested is a program under the supervisor inside a sandbox.
type nested struct {
	*runnerd.Process
	outer environment.Process
	grace time.Duration
}

// PID is that of bubblewrap, since the program's own means nothing outside.
func (n *nested) PID() int { return n.outer.PID() }

func (n *nested) Stop() {
	n.Process.Stop()
	time.AfterFunc(n.grace+patience, n.outer.Stop)
}

func (n *nested) Wait() (environment.Exit, error) {
	exit, err := n.Process.Wait()
	end(n.outer)
	return exit, err
}

// bubblewrapArgs builds a root from nothing. A read-only copy of the real one would not do, since
// a socket can be used on a read-only mount.
func bubblewrapArgs(v view) []string {
	m := mounts{args: []string{
		"--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent", "--cap-drop", "ALL",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", "/",
	}, links: slices.Clone(v.links)}
	for _, r := range v.rules {
		if r.access == hidden {
			m.hidden = append(m.hidden, r.path)
		}
	}
	for _, r := range v.rules {
		switch r.access {
		case readable:
			m.show(r.path)
		case writable:
			m.bind("--bind", r.path)
		case guarded:
			m.bind("--ro-bind", r.path)
		case hidden:
		}
	}
	for _, l := range m.links {
		if !withinAny(l.path, m.present) {
			m.args, m.present = append(m.args, "--symlink", l.target, l.path), append(m.present, l.path)
		}
	}
	return append(m.args, "--remount-ro", "/")
}

type mounts struct {
	args, hidden, present []string
	links                 []link
}

func (m *mounts) bind(option, path string) {
	m.args, m.present = append(m.args, option, path, path), append(m.present, path)
}

// show mounts a folder that holds something hidden entry by entry. A cover over the hidden thing
// would fall away as soon as a program outside replaced it.
func (m *mounts) show(path string) {
	switch {
	case withinAny(path, m.present) || slices.Contains(m.hidden, path):
	case heldBy(path, m.hidden) == "":
		m.bind("--ro-bind-try", path)
	default:
		entries, _ := os.ReadDir(path) // What the user cannot list, the agent does without.
		for _, entry := range entries {
			child := filepath.Join(path, entry.Name())
			if target, err := os.Readlink(child); err == nil {
				m.links = append(m.links, link{child, target})
			} else if entry.IsDir() || entry.Type().IsRegular() {
				m.show(child)
			}
		}
	}
}

func unavailable(format string, args ...any) error {
	return fault.New(fault.Refused, format, args...).WithCode(CodeUnavailable)
}

func installCommand(exists func(string) bool) string {
	for _, manager := range [][2]string{{"dnf", "install"}, {"pacman", "-S"}, {"zypper", "install"}} {
		if exists("/usr/bin/" + manager[0]) {
			return "sudo " + manager[0] + " " + manager[1] + " bubblewrap"
		}
	}
	return "sudo apt install bubblewrap"
}

func kernelSetting(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/")) // Few kernels have them all.
	return strings.TrimSpace(string(value))
}

// explainBubblewrap finds the cause in the kernel's settings, since bubblewrap's words are much the same for each.
func explainBubblewrap(complaint string, setting func(string) string) error {
	const switchedOff = "The sandbox needs user namespaces, which are switched off on this computer. An administrator can allow them with: sudo sysctl %s"
	aboutNamespaces := strings.Contains(complaint, "namespace") || strings.Contains(complaint, "uid map")
	switch {
	case !aboutNamespaces:
		return unavailable("The sandbox did not start. %s", text.Sentence(complaint))
	case setting("user.max_user_namespaces") == "0":
		return unavailable(switchedOff, "user.max_user_namespaces=15000")
	case setting("kernel.unprivileged_userns_clone") == "0":
		return unavailable(switchedOff, "kernel.unprivileged_userns_clone=1")
	case setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
		return unavailable("AppArmor keeps bubblewrap from making a sandbox, as it does on Ubuntu 24.04. An administrator can allow it by " +
			"installing the package apparmor-profiles, copying /usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d, and reloading AppArmor.")
	default:
		return unavailable("This computer does not let bubblewrap make a sandbox, as is usual inside a container. %s", text.Sentence(complaint))
	}
}
