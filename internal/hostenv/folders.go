package hostenv

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var (
	homeFolders = []string{
		".local/bin", "bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin", ".deno/bin",
		".cargo/bin", "go/bin", ".opencode/bin", ".asdf/shims", ".local/share/mise/shims",
		".local/share/fnm/aliases/default/bin", ".local/share/pnpm", "Library/pnpm", ".nix-profile/bin",
	}
	systemFolders = []string{
		"/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin", "/opt/local/bin",
		"/snap/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin",
	}
)

// wellKnownFolders returns those of the usual places for programs that exist now.
func wellKnownFolders(home string) []string {
	var folders []string
	if filepath.IsAbs(home) {
		for _, folder := range homeFolders {
			folders = append(folders, filepath.Join(home, folder))
		}
		folders = append(folders, nvmFolders(home)...)
	}
	return slices.DeleteFunc(append(folders, systemFolders...), func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

// nvmFolders returns the programs' folder of each Node that nvm installed, newest first.
func nvmFolders(home string) []string {
	root := filepath.Join(home, ".nvm", "versions", "node")
	versions, _ := os.ReadDir(root)
	slices.SortFunc(versions, func(a, b os.DirEntry) int {
		return slices.Compare(versionNumbers(b.Name()), versionNumbers(a.Name()))
	})
	folders := make([]string, len(versions))
	for i, version := range versions {
		folders[i] = filepath.Join(root, version.Name(), "bin")
	}
	return folders
}

func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers
}
