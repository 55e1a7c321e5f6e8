package sandbox

// This file is for macOS. It builds everywhere, to be tested everywhere.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// baseProfile leaves out the keychain's services, and those that start a program outside the
// sandbox: launchd's, Launch Services and Apple events.
const baseProfile = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata pseudo-tty ipc-posix-sem ipc-posix-shm system-socket)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.logd") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.trustd") (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// seatbeltRules take a parameter's name. The last rule that matches holds.
var seatbeltRules = map[access]string{
	hidden:   `(deny file-read-data file-read-xattr file-map-executable file-write* (subpath (param "%[1]s")))`,
	readable: `(allow file-read* file-read-data file-read-xattr file-map-executable (subpath (param "%[1]s")))`,
	// The folder itself cannot give way to a link, which the app would follow.
	writable: `(allow file-read* file-read-data file-read-xattr file-map-executable file-write* network-bind network-outbound (subpath (param "%[1]s")))
(deny file-write-unlink (literal (param "%[1]s")))`,
	guarded: `(deny file-write* (subpath (param "%[1]s")))`,
}

// underSeatbelt passes each path as a parameter, so that none is ever read as part of the profile.
// sandbox-exec becomes the program, so the supervisor outside is the only one.
func underSeatbelt(v view, spec environment.Spec) environment.Spec {
	var profile strings.Builder
	profile.WriteString(baseProfile)
	var parameters []string
	for at, r := range v.rules {
		name := fmt.Sprint("PATH_", at)
		fmt.Fprintf(&profile, seatbeltRules[r.access]+"\n", name)
		parameters = append(parameters, "-D", name+"="+r.path)
	}
	spec.Path, spec.Args = sandboxExec, slices.Concat([]string{"-p", profile.String()}, parameters, []string{"--", spec.Path}, spec.Args)
	return spec
}
