package provider

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// chosen only asks which proxy would be used: nothing is dialled.
func chosen(t *testing.T, finder *proxyFinder, host string) string {
	t.Helper()
	proxy, err := finder.find(&http.Request{URL: &url.URL{Scheme: "https", Host: host}})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(proxy)
}

func TestVariablesOutrankTheDesktop(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		variables map[string]string
		want      string
	}{
		{nil, "http://desktop.test:1"},
		{map[string]string{"HTTPS_PROXY": "upper.test:2", "ALL_PROXY": "all.test:4"}, "http://upper.test:2"},
		{map[string]string{"https_proxy": "http://lower.test:3"}, "http://lower.test:3"},
		{map[string]string{"all_proxy": "socks5://all.test:4"}, "socks5://all.test:4"},
		{map[string]string{"HTTP_PROXY": "plain.test:5"}, "<nil>"},
		{map[string]string{"HTTPS_PROXY": "upper.test:2", "no_proxy": ".provider.test"}, "<nil>"},
		{map[string]string{"NO_PROXY": "*"}, "<nil>"},
	} {
		finder := &proxyFinder{
			getenv:  func(name string) string { return test.variables[name] },
			desktop: func() httpproxy.Config { return httpproxy.Config{HTTPSProxy: "desktop.test:1"} },
		}
		if got := chosen(t, finder, "api.provider.test"); got != test.want {
			t.Errorf("%v: got %s, want %s", test.variables, got, test.want)
		}
	}
}

func TestTheDesktopIsAskedOnlyWhenNeeded(t *testing.T) {
	t.Parallel()
	reads := 0
	finder := &proxyFinder{getenv: func(string) string { return "" }, desktop: func() httpproxy.Config {
		reads++
		return httpproxy.Config{HTTPSProxy: fmt.Sprint("desktop.test:", reads)}
	}}
	for _, host := range []string{"localhost:1", "127.0.0.1:1", "[::1]:1"} {
		if got := chosen(t, finder, host); got != "<nil>" || reads != 0 {
			t.Errorf("%s: got %s after %d reads", host, got, reads)
		}
	}
	chosen(t, finder, "provider.test")
	if got := chosen(t, finder, "provider.test"); got != "http://desktop.test:1" {
		t.Errorf("got %s, want the settings as first read", got)
	}
	finder.expires = time.Now().Add(-time.Second)
	if got := chosen(t, finder, "provider.test"); got != "http://desktop.test:2" {
		t.Errorf("got %s, want the settings read again", got)
	}
}

func TestDesktopSettings(t *testing.T) {
	t.Parallel()
	const scutil = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 10.0.0.0/8
  }
  HTTPEnable : 0
  HTTPProxy : off.test
  HTTPPort : 1
  HTTPSEnable : 1
  HTTPSPort : 8443
  HTTPSProxy : secure.test
  SOCKSEnable : 1
  SOCKSPort : 1080
  SOCKSProxy : socks.test
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      HTTPSProxy : other.test
    }
  }
}
`
	const gnome = `org.gnome.system.proxy ignore-hosts ['localhost', '*.lan']
org.gnome.system.proxy.http authentication-password 'p@ss word'
org.gnome.system.proxy.http authentication-user 'me'
org.gnome.system.proxy.http host 'plain.test'
org.gnome.system.proxy.http port 8080
org.gnome.system.proxy.http use-authentication true
org.gnome.system.proxy.https host ''
org.gnome.system.proxy.https port 0
`
	const withUser = "http://me:p%40ss%20word@plain.test:8080"
	for name, test := range map[string]struct{ got, want httpproxy.Config }{
		"macOS":       {parseScutil(scutil), httpproxy.Config{HTTPProxy: "socks5://socks.test:1080", HTTPSProxy: "http://secure.test:8443", NoProxy: "*.local,10.0.0.0/8"}},
		"macOS, none": {got: parseScutil("<dictionary> {\n  FTPPassive : 1\n}\n}\n")},
		"GNOME":       {parseGSettings(gnome + "org.gnome.system.proxy mode 'manual'"), httpproxy.Config{HTTPProxy: withUser, HTTPSProxy: withUser, NoProxy: "localhost,*.lan"}},
		"GNOME, off":  {got: parseGSettings(gnome + "org.gnome.system.proxy mode 'none'")},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, test.got, test.want)
		}
	}
}
