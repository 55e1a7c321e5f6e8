package service

import (
	"net/netip"
	"testing"
)

func TestAdmitJudgesAnAddress(t *testing.T) {
	t.Parallel()
	const always, ifNamed, never = "always", "if named", "never"
	for target, want := range map[string]string{
		"203.0.113.7:443": always, "203.0.113.7:3100": always, "[2001:db8::7]:443": always, "100.128.0.1:80": always,

		"127.0.0.1:8080": ifNamed, "[::1]:8080": ifNamed, "[::ffff:127.0.0.1]:8080": ifNamed, "10.1.2.3:3100": ifNamed,
		"172.16.0.1:80": ifNamed, "192.168.1.1:80": ifNamed, "100.64.0.1:80": ifNamed, "[fd12::1]:80": ifNamed,

		"127.0.0.1:3100": never, "127.9.9.9:3100": never, "[::1]:3100": never, "[::ffff:127.0.0.1]:3100": never,
		"0.0.0.0:3100": never, "[::]:3100": never, "[::ffff:0.0.0.0]:3100": never, "169.254.1.1:80": never,
		"[::ffff:169.254.1.1]:80": never, "[fe80::1%eth0]:80": never, "224.0.0.1:80": never, "255.255.255.255:80": never,
	} {
		for _, named := range []bool{false, true} {
			err := admit(netip.MustParseAddrPort(target), named, []int{3100})
			if admitted := want == always || (want == ifNamed && named); admitted != (err == nil) {
				t.Errorf("%s is to be admitted %s, but with named %t got %v", target, want, named, err)
			}
		}
	}
}

func TestHostOfNamesOnlyAWebServer(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"https://Hooks.Example/a?b": "hooks.example:443", "http://user:word@hooks.example:81": "hooks.example:81", "http://[::1]/": "[::1]:80",
		"hooks.example": "", "file:///etc/hosts": "", "ftp://hooks.example": "", "http://": "", "": "",
	} {
		if got := hostOf(address); got != want {
			t.Errorf("hostOf(%q) is %q, want %q", address, got, want)
		}
	}
}

func TestAQueryIsEscapedOnce(t *testing.T) {
	t.Parallel()
	const want = "kinds=[%22a%22]&text=caf%C3%A9%20noir&done=%20+"
	if got := escapeQuery(`kinds=["a"]&text=café noir&done=%20+`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
