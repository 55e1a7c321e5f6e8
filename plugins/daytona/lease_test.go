package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func TestALeaseFromAcquireToDestroy(t *testing.T) {
	h := newHost(t, object{"image": "debian:13", "cpu": 2, "target": "eu", "reuseLease": true, "autoStopInterval": 0, "ttlMinutes": 90})
	id := h.acquire()
	lease, made := object{"providerLeaseId": id}, h.only()
	equal(t, "the sandbox",
		fmt.Sprintln(made.ID, made.Name, made.State, made.BuildInfo, made.CPU, made.Target, made.Public, *made.AutoStopInterval, *made.AutoArchiveInterval, *made.AutoDeleteInterval, made.TTLMinutes),
		id+" paperclip-l1 started {FROM debian:13\n} 2 eu false 0 60 10080 90\n")
	equal(t, "its labels", fmt.Sprint(made.Labels),
		"map[paperclip-company-id:c1 paperclip-environment-id:e1 paperclip-lease-id:l1 paperclip-provider:daytona paperclip-reuse-lease:true paperclip-run-id:r1]")

	cwd := h.call("environmentRealizeWorkspace", object{"lease": lease, "workspace": object{"remotePath": "it's here"}}).Get("cwd").Str
	equal(t, "the workspace", cwd, filepath.Join(made.Home, "it's here"))
	pid := h.call("environmentExecute", shell(id, `sleep 600 & echo $!`)).Get("stdout").Str

	for _, archive := range []bool{false, true} {
		h.config["archiveOnRelease"] = archive
		h.call("environmentReleaseLease", lease)
		h.call("environmentReleaseLease", lease)
		equal(t, "its state", h.only().State, map[bool]string{false: "stopped", true: "archived"}[archive])
		equal(t, "its process lives", lives(pid), false)
		h.fails("environmentExecute", shell(id, "true"), pluginsdk.CodeUnreachable, "not running")
		equal(t, "the resumed sandbox", h.call("environmentResumeLease", lease).Get("providerLeaseId").Str, id)
	}
	h.fake.SetState(id, "error")
	equal(t, "the recovered sandbox", h.call("environmentResumeLease", lease).Get("providerLeaseId").Str, id)
	if _, err := os.Stat(cwd); err != nil {
		t.Fatal(err)
	}

	for range 2 {
		h.call("environmentDestroyLease", lease)
		equal(t, "sandboxes left", len(h.fake.Sandboxes()), 0)
	}
	h.call("environmentReleaseLease", lease)
	equal(t, "a deleted sandbox", h.call("environmentResumeLease", lease).Get("providerLeaseId").Str, "")
	equal(t, "sandboxes made", h.fake.Created(), 1)
}

func TestPassingFaultsNeverMakeTwoSandboxes(t *testing.T) {
	h := newHost(t, nil)
	h.fake.Inject(fault{Route: "POST /sandbox", Status: http.StatusTooManyRequests, RetryAfter: 1})
	h.fake.Inject(fault{Route: "POST /sandbox", Status: http.StatusServiceUnavailable})
	h.fake.Inject(fault{Route: "POST /sandbox", Status: http.StatusBadGateway, Served: true})
	h.fake.Inject(fault{Route: "GET /sandbox/{id}", Status: http.StatusInternalServerError})
	began := time.Now()
	id := h.acquire()
	equal(t, "it waited as it was asked to", time.Since(began) >= time.Second, true)
	equal(t, "the same lease again", h.acquire(), id)

	// The sandbox appears between the look and the request.
	h.fake.Inject(fault{Route: "GET /sandbox/{id}", Status: http.StatusNotFound})
	equal(t, "the same lease after a conflict", h.acquire(), id)
	equal(t, "sandboxes made", h.fake.Created(), 1)

	h.fake.Inject(fault{Route: "DELETE /sandbox/{id}", Status: http.StatusConflict, Times: 2})
	h.fake.Inject(fault{Route: "DELETE /sandbox/{id}", Status: http.StatusGatewayTimeout, Served: true})
	h.call("environmentDestroyLease", object{"providerLeaseId": id})
	equal(t, "sandboxes left", len(h.fake.Sandboxes()), 0)
}

func TestAnAcquireThatFailsSaysWhyAndLeavesNothing(t *testing.T) {
	h := newHost(t, object{"image": daytonatest.BrokenImage})
	h.fails("environmentAcquireLease", firstLease, pluginsdk.CodeWorkerError, "failed: pull access denied")
	h.config["cpu"] = 64
	h.fails("environmentAcquireLease", firstLease, pluginsdk.CodeWorkerError, "exceeds the maximum")
	equal(t, "requests to create", h.fake.Calls("POST /sandbox"), 2)

	h.fake.Inject(fault{Route: "POST /sandbox", Status: http.StatusTooManyRequests, RetryAfter: 3600})
	h.fails("environmentAcquireLease", firstLease, pluginsdk.CodeUnreachable, "limiting this account's requests")
	h.fake.Inject(fault{Route: "POST /sandbox", Status: http.StatusServiceUnavailable, Times: maxAttempts})
	h.fails("environmentAcquireLease", firstLease, pluginsdk.CodeUnreachable, "status 503")
	equal(t, "sandboxes left", len(h.fake.Sandboxes()), 0)

	h.config["timeoutMs"] = 50
	h.fake.Inject(fault{Route: "GET /sandbox/{id}", Hold: make(chan struct{})})
	h.fails("environmentAcquireLease", firstLease, pluginsdk.CodeUnreachable, "took longer than 50ms")
}

func TestARefusedStartIsToldAtOnce(t *testing.T) {
	h := newHost(t, nil)
	id := h.acquire()
	h.fake.SetState(id, "stopped")
	h.fake.Inject(fault{Route: "POST /sandbox/{id}/start", Status: http.StatusBadRequest})
	h.fails("environmentResumeLease", object{"providerLeaseId": id}, pluginsdk.CodeWorkerError, "status 400")
	equal(t, "its state", h.only().State, "stopped")
}

func TestASandboxThatWasNeverRecordedIsFoundAndDeleted(t *testing.T) {
	h := newHost(t, nil)
	other := h.call("environmentAcquireLease", object{"leaseId": "l2", "runId": "r1"}).Get("providerLeaseId").Str
	// It is still being created, so no list has it. Two more have the label and other names.
	settings, err := testDriver.read(h.config)
	if err != nil {
		t.Fatal(err)
	}
	c := client{driver: testDriver, config: settings, base: h.fake.URL}
	for _, name := range []string{nameFor("l1"), "copy-1", "copy-2"} {
		id, err := c.create(t.Context(), name, map[string]string{leaseLabel: "l1"})
		if err != nil {
			t.Fatal(err)
		}
		if name != nameFor("l1") {
			h.fake.SetState(id, "stopped")
		}
	}
	for range 2 {
		h.call("environmentDestroyLease", object{"leaseId": "l1"})
		equal(t, "the sandbox that is left", h.only().ID, other)
	}
	h.fails("environmentDestroyLease", nil, pluginsdk.CodeWorkerError, "names no sandbox")
}

func TestTheKeyFollowsNoRedirectAndIsInNoError(t *testing.T) {
	h := newHost(t, nil)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", h.fake.URL+r.URL.Path)
		w.WriteHeader(http.StatusTemporaryRedirect)
		fmt.Fprintf(w, `{"message":[%q]}`, r.Header.Get("Authorization"))
	}))
	defer proxy.Close()
	h.config["apiUrl"] = proxy.URL
	equal(t, "the summary", h.call("environmentProbe", nil).Get("summary").Str, "Daytona answered with status 307: [Bearer …].")
	equal(t, "requests that were passed on", h.fake.Calls("GET /api-keys/current"), 0)
}
