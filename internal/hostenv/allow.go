package hostenv

import (
	"os"
	"slices"
	"strings"
)

// allowed leaves out DBUS_SESSION_BUS_ADDRESS, and XDG_RUNTIME_DIR and DISPLAY by which
// programs find the session bus too, since the keychain is on it.
var allowed = []string{
	// The user and their preferences.
	"HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE", "__CF_USER_TEXT_ENCODING",
	"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
	// git and ssh.
	"SSH_AUTH_SOCK", "GNUPGHOME", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_CONFIG_GLOBAL",
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
	// Proxies and certificates.
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE",
	"REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH",
	// Where the toolchains behind the programs on PATH are installed.
	"ASDF_DIR", "ASDF_DATA_DIR", "CARGO_HOME", "DEVELOPER_DIR", "GOPATH", "GOROOT", "JAVA_HOME",
	"MISE_DATA_DIR", "NVM_DIR", "PNPM_HOME", "PYENV_ROOT", "RUSTUP_HOME", "VOLTA_HOME",
}

// Allowed returns a new map of the variables that a run inherits. Loopback is exempt from
// any proxy, so that the gateway and the API are reached directly. PATH is not among
// them: it comes from SearchPath.
func Allowed() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(allowed, name) || strings.HasPrefix(name, "LC_") {
			variables[name] = value
		}
	}
	// Programs disagree on which spelling wins, so both get the whole list.
	direct := withLoopback(os.Getenv("NO_PROXY") + "," + os.Getenv("no_proxy"))
	variables["NO_PROXY"], variables["no_proxy"] = direct, direct
	return variables
}

func withLoopback(list string) string {
	hosts := strings.Fields(strings.ReplaceAll(list, ",", " "))
	// curl takes * for every host only when it stands alone.
	if slices.Contains(hosts, "*") {
		return "*"
	}
	return strings.Join(unique(append(hosts, "localhost", "127.0.0.1", "::1")), ",")
}

// unique keeps the first of each value, in order.
func unique(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
