package desktop

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// bundleID is CFBundleIdentifier in Info.plist.
const bundleID = "io.github.paperclip-desktop"

// loginItem is the file by which the system starts the app at login. The file is the setting, so
// the system's own tools can change it too.
type loginItem struct {
	path, content string
	// program is the part of content that names this copy of the app.
	program string
}

// switchedOff matches what desktops add to an autostart entry that the user turns off.
var switchedOff = regexp.MustCompile(`(?m)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)`)

// StartsAtLogin reports whether this copy of the app does.
func (s *Shell) StartsAtLogin() bool {
	item, err := loginItemFor(runtime.GOOS, s.config.Command)
	if err != nil {
		return false
	}
	content, err := os.ReadFile(item.path)
	return err == nil && strings.Contains(string(content), item.program) && !switchedOff.Match(content)
}

// SetStartsAtLogin takes effect at the next login.
func (s *Shell) SetStartsAtLogin(wanted bool) error {
	item, err := loginItemFor(runtime.GOOS, s.config.Command)
	if err != nil {
		return err
	}
	if !wanted {
		if err = os.Remove(item.path); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	} else if err = os.MkdirAll(filepath.Dir(item.path), 0o700); err == nil {
		err = writeFile(item.path, strings.NewReader(item.content))
	}
	if err != nil {
		return fault.New(fault.Refused, "%s could not be changed: %s.", item.path, causeOf(err))
	}
	return nil
}

func loginItemFor(system string, command []string) (loginItem, error) {
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return loginItem{}, fault.New(fault.Refused, "The app cannot start at login, because there is no home folder.")
	case len(command) == 0:
		return loginItem{}, fault.New(fault.Refused, "The app cannot start at login, because it cannot tell where it is installed.")
	case system == "darwin" && strings.Contains(command[0], "/AppTranslocation/"):
		return loginItem{}, fault.New(fault.Refused, "Move %s to the Applications folder and open it there first.", Name)
	case system == "darwin":
		return launchAgent(home, command), nil
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(home, ".config")
	}
	return autostartEntry(config, command), nil
}

var (
	// An argument of Exec is quoted first, and then escaped like any other value of a desktop entry.
	execQuoting   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`)
	valueEscaping = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
)

func autostartEntry(config string, command []string) loginItem {
	quoted := make([]string, len(command))
	for i, argument := range command {
		quoted[i] = `"` + execQuoting.Replace(argument) + `"`
	}
	// GLib looks for the program before it undoes the quoting of a percent sign.
	if strings.Contains(command[0], "%") {
		quoted = slices.Insert(quoted, 0, "env")
	}
	// TryExec makes the entry harmless once the app is uninstalled.
	program := "TryExec=" + valueEscaping.Replace(command[0]) + "\n"
	return loginItem{
		path: filepath.Join(config, "autostart", programName+".desktop"), program: program,
		content: fmt.Sprintf("[Desktop Entry]\nType=Application\nName=%s\nIcon=%s\n%sExec=%s\nTerminal=false\n",
			Name, programName, program, valueEscaping.Replace(strings.Join(quoted, " "))),
	}
}

const launchAgentFormat = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%[1]s</string>
	<key>AssociatedBundleIdentifiers</key><string>%[1]s</string>
	<key>ProgramArguments</key><array>%[2]s</array>
	<key>RunAtLoad</key><true/>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`

func launchAgent(home string, command []string) loginItem {
	arguments := make([]string, len(command))
	for i, argument := range command {
		arguments[i] = "<string>" + html.EscapeString(argument) + "</string>"
	}
	return loginItem{
		path: filepath.Join(home, "Library", "LaunchAgents", bundleID+".plist"), program: arguments[0],
		content: fmt.Sprintf(launchAgentFormat, bundleID, strings.Join(arguments, "")),
	}
}
