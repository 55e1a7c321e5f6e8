package hostenv

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// ProfileKey is a place where a shell profile sets a provider's key. It never holds the key.
type ProfileKey struct {
	Name string
	File string
	Line int
}

const (
	maxProfileBytes = 1 << 20
	maxProfiles     = 100
)

var (
	// assignment matches NAME=value in sh, and the forms of fish and csh, which have no equals sign.
	assignment = regexp.MustCompile(`(?:^|[\s;])([A-Za-z_]\w*)=(\S*)|(?:^|[\s;])(?:set(?:\s+-\S+)+|setenv)\s+([A-Za-z_]\w*)\s+(\S+)`)
	inclusion  = regexp.MustCompile(`(?:^|[\s;])(?:source|\.)\s+["']?(~/|\$HOME/|\$\{HOME\}/|/)([^\s"';]+)`)
	comment    = regexp.MustCompile(`(?:^|\s)#.*`)
)

// ProfileKeys reads the profiles of bash, zsh, fish and csh, and the files that they source by a
// plain path, and runs none. An agent's shell reads them too, and so would get those keys.
func ProfileKeys() []ProfileKey {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var found []ProfileKey
	files := profiles(home)
	// The list grows as sourced files are found.
	for i := 0; i < len(files) && i < maxProfiles; i++ {
		for index, line := range profileLines(files[i]) {
			line = comment.ReplaceAllString(line, "")
			for _, match := range assignment.FindAllStringSubmatch(line, -1) {
				name, value := match[1]+match[3], strings.Trim(match[2]+match[4], `"';`)
				if (isCredential(name) && value != "") || HoldsProviderKey(value) {
					found = append(found, ProfileKey{Name: name, File: files[i], Line: index + 1})
				}
			}
			for _, match := range inclusion.FindAllStringSubmatch(line, -1) {
				base := home
				if match[1] == "/" {
					base = "/"
				}
				files = unique(append(files, filepath.Join(base, match[2])))
			}
		}
	}
	return found
}

func profiles(home string) []string {
	var files []string
	add := func(folder string, names ...string) {
		for _, name := range names {
			files = append(files, filepath.Join(folder, name))
		}
	}
	add(home, ".profile", ".bash_profile", ".bash_login", ".bashrc", ".cshrc", ".tcshrc")
	add(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshenv", ".zprofile", ".zshrc", ".zlogin")
	fish := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "fish")
	add(fish, "config.fish")
	snippets, _ := fs.Glob(os.DirFS(fish), "conf.d/*.fish") // The pattern is well formed.
	add(fish, snippets...)
	return files
}

func profileLines(file string) []string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxProfileBytes {
		return nil
	}
	content, _ := os.ReadFile(file) // What this user cannot read, their shell cannot either.
	return strings.Split(string(content), "\n")
}
