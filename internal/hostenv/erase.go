package hostenv

import (
	"log/slog"
	"os"
	"slices"
	"strings"
	"syscall"
)

const (
	// erasedVariable carries the names across a restart.
	erasedVariable = "PAPERCLIP_ERASED_VARIABLES"
	// minKeyLength keeps a placeholder such as "none" from being hunted in other variables.
	minKeyLength = 8
)

// EraseProviderKeys removes inherited provider credentials, and every variable that holds
// a copy of one, from the environment and from what the system shows of it to other
// processes. It returns their names, sorted.
//
// Call it first in main: where the original block cannot be overwritten, as on macOS, it
// starts the program again in the same process.
func EraseProviderKeys() []string {
	earlier := strings.Fields(os.Getenv(erasedVariable))
	_ = os.Unsetenv(erasedVariable)
	names := keyHolders(os.Environ())
	if len(names) == 0 {
		return earlier
	}
	for _, name := range names {
		_ = os.Unsetenv(name)
	}
	if !overwriteOriginal(names) {
		err := restart(names)
		slog.Warn("inherited provider keys stay visible to this user's other programs", "error", err)
	}
	return names
}

func keyHolders(environ []string) []string {
	var keys []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		// The path of a key file is no key, and other variables may well share it.
		if isCredential(name) && len(value) >= minKeyLength && !strings.HasPrefix(value, "/") {
			keys = append(keys, value)
		}
	}
	var names []string
	for _, entry := range environ {
		name, value, ok := strings.Cut(entry, "=")
		holdsCopy := slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(value, key) })
		if ok && (isCredential(name) || holdsCopy || keyShape.MatchString(value)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// restart returns only if it failed.
func restart(erased []string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(executable, os.Args, append(os.Environ(), erasedVariable+"="+strings.Join(erased, " ")))
}
