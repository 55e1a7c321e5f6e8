package sandbox

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Private is what no sandbox may reach. Its paths are real ones.
type Private struct {
	home, data string
	// credentials hold keys, or are sockets that lead to them.
	credentials []string
	// shared are where any program may put a socket, so only something inside one can be granted.
	shared []string
	// bus is the session bus's address.
	bus string
}

var (
	homeCredentials = []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".pki", ".mozilla", ".thunderbird", ".1password",
		".claude", ".claude.json", ".codex", ".gemini", ".paperclip", ".netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass",
		".vault-token", ".terraform.d", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".Xauthority", ".dbus",
		".bash_history", ".zsh_history", ".var/app", "snap",
		"Library/Keychains", "Library/Cookies", "Library/Application Support", "Library/Containers", "Library/Group Containers",
	}
	configCredentials = []string{
		"gh", "glab-cli", "hub", "gcloud", "op", "rclone", "git/credentials", "github-copilot", "opencode", "google-chrome", "chromium", "BraveSoftware",
	}
	dataCredentials   = []string{"keyrings", "kwalletd", "opencode", "paperclip-desktop"}
	systemCredentials = []string{"/proc", "/run/user", "/run/dbus", "/Library/Keychains"}
	credentialNames   = []string{"SSH_AUTH_SOCK", "GNUPGHOME", "XDG_RUNTIME_DIR", "XAUTHORITY", "CLAUDE_CONFIG_DIR", "CODEX_HOME"}
)

// FindPrivate locates the private things of the user whose variables getenv reads, and whose app
// keeps its data in dataDir.
func FindPrivate(dataDir string, getenv func(string) string) Private {
	p := Private{data: resolved(dataDir), bus: getenv("DBUS_SESSION_BUS_ADDRESS")}
	add := func(base string, names ...string) {
		for _, name := range names {
			if path := filepath.Join(base, name); filepath.IsAbs(path) {
				p.credentials = append(p.credentials, resolved(path))
			}
		}
	}
	if home := getenv("HOME"); filepath.IsAbs(home) {
		p.home = home
		add(home, homeCredentials...)
		add(filepath.Join(home, ".config"), configCredentials...)
		add(filepath.Join(home, ".local", "share"), dataCredentials...)
	}
	add(getenv("XDG_CONFIG_HOME"), configCredentials...)
	add(getenv("XDG_DATA_HOME"), dataCredentials...)
	add("", systemCredentials...)
	for _, name := range credentialNames {
		add("", getenv(name))
	}
	for field := range strings.FieldsFuncSeq(p.bus, func(r rune) bool { return strings.ContainsRune(":,;", r) }) {
		if escaped, isPath := strings.CutPrefix(field, "path="); isPath {
			socket, _ := url.PathUnescape(escaped) // No client could use one that is malformed.
			add("", socket)
		}
	}
	for _, folder := range []string{"/tmp", "/var/tmp", "/var/run", "/run", "/dev", os.TempDir()} {
		p.shared = append(p.shared, resolved(folder))
	}
	return p
}

func (p Private) all() []string { return append([]string{p.data}, p.credentials...) }

// CheckAdded refuses a folder that the user may not add. A readable one may hold private things,
// which stay hidden.
func (p Private) CheckAdded(folder string, toWrite bool) error {
	target := resolved(folder)
	if within(target, p.data) {
		return fault.New(fault.Refused, "%s is part of the app's own data, which the sandbox keeps from agents.", folder)
	}
	if err := p.checkReadable(target); err != nil {
		return err
	}
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		return fault.New(fault.Refused, "There is no folder at %s.", folder)
	}
	if toWrite {
		return p.checkWritable(target)
	}
	return nil
}

func (p Private) checkReadable(folder string) error {
	for _, place := range p.credentials {
		if within(folder, place) && !within(folder, p.data) {
			return fault.New(fault.Refused, "%s is a place for credentials, so the sandbox keeps agents from all that is in it.", place)
		}
	}
	if held := heldBy(folder, p.shared); held != "" {
		return fault.New(fault.Refused, "A sandbox cannot be given all of %s, since other programs can be reached through %s. Choose a folder inside it.", folder, held)
	}
	return nil
}

// checkWritable cannot settle for hiding what the folder holds: an agent could move the folders
// above that, and read it in its next run.
func (p Private) checkWritable(folder string) error {
	if err := p.checkReadable(folder); err != nil {
		return err
	}
	if held := heldBy(folder, p.all()); held != "" {
		return fault.New(fault.Refused, "A sandboxed agent cannot write in %s, since that takes in %s, which is private. Choose a folder inside it.", folder, held)
	}
	return nil
}

// harmless keeps those of paths that can be granted without the user's having named them.
func (p Private) harmless(paths []string) []string {
	private := p.all()
	return slices.DeleteFunc(paths, func(path string) bool {
		target := resolved(path)
		return !filepath.IsAbs(path) || withinAny(target, private) || heldBy(target, slices.Concat(private, p.shared)) != ""
	})
}
