package provider

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	// A laptop's proxy changes with its network, so the desktop's settings are read again.
	proxySettingsLifetime = time.Minute
	proxySettingsTimeout  = 3 * time.Second
)

// proxyFinder chooses a request's proxy from the usual variables or, when none is set, from
// the desktop's settings. Automatic configuration scripts are not evaluated.
type proxyFinder struct {
	getenv  func(string) string
	desktop func() httpproxy.Config

	mu      sync.Mutex
	choose  func(*url.URL) (*url.URL, error)
	expires time.Time
}

func newProxyFinder() *proxyFinder {
	return &proxyFinder{getenv: os.Getenv, desktop: desktopProxy}
}

// find returns nil for a direct connection, which a loopback address always gets.
func (f *proxyFinder) find(request *http.Request) (*url.URL, error) {
	if onLoopback(request.URL) {
		return nil, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Now().After(f.expires) {
		f.choose = f.settings().ProxyFunc()
		f.expires = time.Now().Add(proxySettingsLifetime)
	}
	return f.choose(request.URL)
}

func (f *proxyFinder) settings() *httpproxy.Config {
	variable := func(name string) string { return cmp.Or(f.getenv(name), f.getenv(strings.ToLower(name))) }
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(variable("HTTP_PROXY"), variable("ALL_PROXY")),
		HTTPSProxy: cmp.Or(variable("HTTPS_PROXY"), variable("ALL_PROXY")),
	}
	if config.HTTPProxy == "" && config.HTTPSProxy == "" {
		config = f.desktop()
	}
	config.NoProxy += "," + variable("NO_PROXY")
	return &config
}

// desktopProxy returns no proxy on a desktop that has no such settings.
func desktopProxy() httpproxy.Config {
	ctx, cancel := context.WithTimeout(context.Background(), proxySettingsTimeout)
	defer cancel()
	command, parse := exec.CommandContext(ctx, "gsettings", "list-recursively", "org.gnome.system.proxy"), parseGSettings
	if runtime.GOOS == "darwin" {
		command, parse = exec.CommandContext(ctx, "/usr/sbin/scutil", "--proxy"), parseScutil
	}
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return httpproxy.Config{}
	}
	return parse(string(output))
}

func parseScutil(output string) httpproxy.Config {
	values := map[string]string{}
	var exceptions []string
	// open holds the enclosing keys. Those deeper down belong to single network interfaces.
	var open []string
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		switch {
		case strings.HasSuffix(key+value, "{"):
			open = append(open, key)
		case key == "}" && len(open) > 0:
			open = open[:len(open)-1]
		case len(open) == 1:
			values[key] = value
		case len(open) == 2 && open[1] == "ExceptionsList":
			exceptions = append(exceptions, value)
		}
	}
	proxy := func(scheme, kind string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return proxyURL(scheme, nil, values[kind+"Proxy"], values[kind+"Port"])
	}
	return httpproxy.Config{
		HTTPProxy:  cmp.Or(proxy("http", "HTTP"), proxy("socks5", "SOCKS")),
		HTTPSProxy: cmp.Or(proxy("http", "HTTPS"), proxy("socks5", "SOCKS")),
		NoProxy:    strings.Join(exceptions, ","),
	}
}

func parseGSettings(output string) httpproxy.Config {
	values := map[string]string{}
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 {
			values[strings.TrimPrefix(fields[0]+"."+fields[1], "org.gnome.system.proxy.")] = strings.Trim(fields[2], `'"`)
		}
	}
	if values["mode"] != "manual" {
		return httpproxy.Config{}
	}
	var user *url.Userinfo
	if values["http.use-authentication"] == "true" {
		user = url.UserPassword(values["http.authentication-user"], values["http.authentication-password"])
	}
	plain := proxyURL("http", user, values["http.host"], values["http.port"])
	secure := proxyURL("http", user, values["https.host"], values["https.port"])
	socks := proxyURL("socks5", nil, values["socks.host"], values["socks.port"])
	return httpproxy.Config{
		HTTPProxy: cmp.Or(plain, socks),
		// GNOME sends https through the http proxy when it has none of its own.
		HTTPSProxy: cmp.Or(secure, plain, socks),
		NoProxy:    strings.NewReplacer("@as", "", "[", "", "]", "", "'", "", " ", "").Replace(values["ignore-hosts"]),
	}
}

func proxyURL(scheme string, user *url.Userinfo, host, port string) string {
	if host == "" || port == "" || port == "0" {
		return ""
	}
	return (&url.URL{Scheme: scheme, User: user, Host: net.JoinHostPort(host, port)}).String()
}
