package runnerd

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Shipped returns the folders in which the app's other files may be, given the path of its
// supervisor: beside it in build/bin, in an installation on Linux, and in a macOS bundle.
func Shipped(supervisor string) []string {
	beside := filepath.Dir(supervisor)
	return []string{beside, filepath.Join(beside, "..", "lib", "paperclip-desktop"), filepath.Join(beside, "..", "Resources")}
}

// ForLinux returns the path of the supervisor for Linux on a GOARCH.
func ForLinux(supervisor, arch string) (string, error) {
	if runtime.GOOS == "linux" && runtime.GOARCH == arch {
		return supervisor, nil
	}
	name := Program + "-linux-" + arch
	for _, folder := range Shipped(supervisor) {
		if _, err := os.Stat(filepath.Join(folder, "remote", name)); err == nil {
			return filepath.Join(folder, "remote", name), nil
		}
	}
	return "", fault.New(fault.Refused, "That computer needs %s, which is missing from the app's files. Reinstall the app.", name)
}
