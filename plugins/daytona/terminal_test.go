package main

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func (h *host) channel(script string) pluginsdk.Channel {
	h.t.Helper()
	open, err := testDriver.openChannel(h.t.Context(), nil, pluginsdk.ChannelRequest{ProviderLeaseID: h.acquire(), Command: []string{"sh", "-c", script}, Config: h.config})
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { _ = open.Close() })
	return open
}

func TestAChannelCarriesAnyBytesToAReaderThatLags(t *testing.T) {
	h := newHost(t, nil)
	h.fake.Inject(fault{Route: "POST /process/pty", Status: http.StatusBadGateway, Served: true})
	h.fake.Inject(fault{Route: "GET /process/pty/{id}/connect", Status: http.StatusTooManyRequests})
	sent := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	open := h.channel("echo noise >&2; head -c 3145728 >copy; cat copy; exit 7")
	if _, err := open.Write(sent); err != nil {
		t.Fatal(err)
	}
	// Unpaced, the output would pass Daytona's limit while nothing reads it.
	beats := h.fake.Calls("POST /sandbox/{id}/last-activity")
	until(t, "the sandbox has been kept awake", func() bool { return h.fake.Calls("POST /sandbox/{id}/last-activity") > beats+2 })
	got, _ := io.ReadAll(open)
	equal(t, "the length", len(got), len(sent))
	equal(t, "the same bytes", bytes.Equal(got, sent), true)
	if code := open.Wait(); code == nil || *code != 7 {
		t.Fatalf("the code is %v", code)
	}
	equal(t, "closing", open.Close(), nil)
	equal(t, "terminals left", h.fake.Terminals(), 0)
}

func TestClosingAChannelEndsItsInputAndThenItsProcesses(t *testing.T) {
	h := newHost(t, nil)
	open := h.channel("echo $$; cat; : >ended; exec sleep 600")
	pid, err := bufio.NewReader(open).ReadString('\n')
	equal(t, "reading", err, nil)
	equal(t, "closing", open.Close(), nil)
	_, err = os.Stat(filepath.Join(h.only().Home, "ended"))
	equal(t, "the sign that its input ended", err, nil)
	equal(t, "its process lives", lives(pid), false)
}

func TestALostLinkIsNoExit(t *testing.T) {
	h := newHost(t, nil)
	id := h.acquire()
	request := object{"hostRouteId": "r", "providerLeaseId": id, "command": []string{"cat"}}
	pair := object{"hostRouteId": "r", "workerSessionId": h.call("duplexChannelOpen", request).Get("workerSessionId").Str, "data": []byte{0xff}}
	h.call("duplexChannelWrite", pair)
	until(t, "it is echoed", func() bool { return h.heard("duplexChannel.data", "chunk") == "/w==" })
	h.fake.CutLinks()
	until(t, "the loss is told", func() bool { return h.heard("duplexChannel.exit", "[exitCode,transportClosed]") == "[null,true]" })
	h.call("duplexChannelClose", pair)
	equal(t, "terminals left", h.fake.Terminals(), 0)

	h.fake.SetState(id, "destroyed")
	h.fails("duplexChannelOpen", request, pluginsdk.CodeUnreachable, "has been deleted")
}

func TestTheLoginTerminal(t *testing.T) {
	h := newHost(t, nil)
	programs := t.TempDir()
	const claude = "#!/bin/sh\ntest -t 0 && printf '%s in %s\\000? ' \"$1\" \"${CLAUDE_CONFIG_DIR##*/}\"; read -r code; printf 'token-%s' \"$code\"; exit 4\n"
	h.fake.Path = programs + ":" + h.fake.Path
	id := h.acquire()
	// A file that this process had open for writing could be held busy by another test's child.
	install := shell(id, `cat >"$TO" && chmod +x "$TO"`)
	install["stdin"], install["env"] = claude, object{"TO": filepath.Join(programs, "claude")}
	equal(t, "the install", h.call("environmentExecute", install).Get("exitCode").Raw, "0")

	request := object{"hostRouteId": "r", "providerLeaseId": id, "loginCommandKey": "claude", "sessionHome": filepath.Join(h.only().Home, "login")}
	session := h.call("loginPtyOpen", request).Get("workerSessionId").Str
	until(t, "it asks", func() bool { return h.heard("loginPty.output", "chunk") == "setup-token in login? " })
	h.call("loginPtyInput", object{"workerSessionId": session, "data": "abc\r"})
	until(t, "it ends", func() bool { return h.heard("loginPty.exit", "exitCode") == "4" })
	equal(t, "its output", h.heard("loginPty.output", "chunk"), "setup-token in login? abc\r\ntoken-abc")
	h.call("loginPtyClose", request)

	older := object{"hostRouteId": "r", "providerLeaseId": id, "command": "claude setup-token"}
	session = h.call("setupTokenPtyOpen", older).Get("workerSessionId").Str
	until(t, "the older form asks", func() bool { return strings.HasSuffix(h.heard("setupTokenPty.output", "chunk"), "? ") })
	h.call("setupTokenPtyStop", object{"workerSessionId": session})
	until(t, "it is stopped", func() bool { return h.heard("setupTokenPty.exit", "[exitCode]") == "[null]" })
	h.call("setupTokenPtyClose", older)
	equal(t, "terminals left", h.fake.Terminals(), 0)

	older["command"] = "sh"
	h.fails("setupTokenPtyOpen", older, pluginsdk.CodeWorkerError, `no sign-in called "sh"`)
}
