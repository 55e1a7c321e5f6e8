package window_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestTheWindowUsesNoProxyAndNoGraphicsDriver(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		t.Errorf("the proxy was asked for %s", request.URL)
		reply.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(proxy.Close)
	screen := startDesktop(t)
	page := screen.startReader()
	screen.env = append(screen.env, "http_proxy="+proxy.URL)
	app := screen.startApp()

	// No click comes first: the page must have the keyboard from the start.
	field := page.await(roleEntry, "Company name")
	screen.awaitFront(title)
	screen.run("xdotool", "type", "Acme")
	page.awaitText(field, "Acme")

	mapped, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", app.cmd.Process.Pid))
	screen.must(err)
	for line := range strings.Lines(string(mapped)) {
		if strings.Contains(line, "_mesa.so") || strings.Contains(line, "/dri/") {
			t.Fatalf("a driver is loaded: %s", line)
		}
	}
}
