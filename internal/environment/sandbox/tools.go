package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// toolchain is a folder of programs in the user's home. Its variable, if it has one, leads its
// launchers there, since they would otherwise look under the sandbox's own home.
type toolchain struct{ folder, variable string }

var toolchains = []toolchain{
	{".nvm", "NVM_DIR"}, {".volta", "VOLTA_HOME"}, {".asdf", "ASDF_DATA_DIR"}, {".local/share/mise", "MISE_DATA_DIR"},
	{".pyenv", "PYENV_ROOT"}, {".rbenv", "RBENV_ROOT"}, {".rustup", "RUSTUP_HOME"},
	{folder: ".local/share/fnm"}, {folder: ".local/share/uv/python"}, {folder: ".local/share/uv/tools"}, {folder: ".local/share/pipx"},
	{folder: ".bun/install/global"}, {folder: ".sdkman/candidates"},
}

var (
	// vendorFolders hold only programs, although they lie in folders of credentials.
	vendorFolders = []string{".claude/local", ".codex/packages"}
	// readVariables name something that programs need to read.
	readVariables = []string{
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE",
		"GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "ASDF_DIR", "DEVELOPER_DIR", "GOROOT", "JAVA_HOME", "PNPM_HOME",
	}
	// outsideVariables lead to what is hidden or read-only. Without them, programs use their home.
	outsideVariables = []string{
		"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "CARGO_HOME", "GOPATH",
		"SSH_AUTH_SOCK", "GNUPGHOME", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_CONFIG_GLOBAL",
	}
	// interpreters are followed to where they are installed, as the agent's own programs are.
	interpreters = []string{"node", "python3", "git"}
)

// Tools adapts the variables that a run would have outside to a sandbox whose home folder is home.
// It also returns what must be readable for programs, and those on the PATH, to work.
func (p Private) Tools(outside map[string]string, home string, programs ...string) (variables map[string]string, needed []string) {
	variables = maps.Clone(outside)
	variables["HOME"] = home
	for _, name := range outsideVariables {
		delete(variables, name)
	}
	for _, name := range readVariables {
		needed = append(needed, variables[name])
	}
	for _, tools := range toolchains {
		folder := variables[tools.variable]
		if folder == "" {
			folder = filepath.Join(p.home, tools.folder)
		}
		if needed = append(needed, folder); tools.variable != "" && filepath.IsAbs(folder) && exists(folder) {
			variables[tools.variable] = folder
		}
	}
	for _, folder := range filepath.SplitList(variables["PATH"]) {
		needed = append(append(needed, folder), libraries(folder)...)
		for _, name := range interpreters {
			needed = append(needed, installation(filepath.Join(folder, name))...)
		}
	}
	for _, program := range programs {
		needed = append(needed, installation(program)...)
	}
	needed = p.harmless(needed)
	for _, folder := range vendorFolders {
		if p.home != "" {
			needed = append(needed, filepath.Join(p.home, folder))
		}
	}
	return variables, needed
}

// installation returns a program, along with its libraries or the npm packages around it.
func installation(program string) []string {
	if !exists(program) {
		return nil
	}
	target := resolved(program)
	if before, _, found := strings.Cut(target, "/node_modules/"); found {
		return []string{program, before + "/node_modules"}
	}
	return append(libraries(filepath.Dir(target)), program)
}

// libraries returns where the programs in a folder called bin keep the rest of themselves.
func libraries(folder string) []string {
	if filepath.Base(folder) != "bin" {
		return nil
	}
	return []string{filepath.Join(folder, "..", "lib"), filepath.Join(folder, "..", "libexec")}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
