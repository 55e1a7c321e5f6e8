package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/plugins/daytona/daytonatest"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func TestABadConfigIsNamedWithoutARequest(t *testing.T) {
	h := newHost(t, nil)
	equal(t, "ok", h.call("environmentValidateConfig", nil).Get("ok").Bool(), true)
	for changes, want := range map[string]string{
		`{"apiKey":" "}`:                             "apiKey is missing",
		`{"apiKey":"a\nb"}`:                          "apiKey has a space",
		`{"apiKey":{"secretId":"s"}}`:                "apiKey must be text",
		`{"apiUrl":"http://example.invalid"}`:        "apiUrl must be an https address",
		`{"apiUrl":"https://me:pw@example.invalid"}`: "apiUrl must be an https address",
		`{"snapshot":"s","image":"i"}`:               "not both",
		`{"image":"debian\nRUN true"}`:               "image must be one name",
		`{"cpu":2}`:                                  "need an image",
		`{"image":"i","cpu":1.5}`:                    "cpu must be a whole number",
		`{"image":"i","disk":-1}`:                    "cannot be negative",
		`{"autoStopInterval":-1}`:                    "cannot be negative",
		`{"autoDeleteInterval":0,"reuseLease":true}`: "cannot go with reuseLease",
		`{"reuseLease":"yes"}`:                       "reuseLease must be true or false",
		`{"timeoutMs":0}`:                            "timeoutMs and livenessTimeoutMs must be",
	} {
		config := maps.Clone(h.config)
		if err := json.Unmarshal([]byte(changes), &config); err != nil {
			t.Fatal(err)
		}
		if verdict := h.call("environmentValidateConfig", object{"config": config}); verdict.Get("ok").Bool() || !strings.Contains(verdict.Get("errors").Raw, want) {
			t.Errorf("%s gave %s, want %q", changes, verdict.Raw, want)
		}
	}
	equal(t, "requests", h.fake.Calls("GET /api-keys/current"), 0)
}

func TestTheFormHasEveryFieldWithItsDefault(t *testing.T) {
	t.Parallel()
	manifest, err := os.ReadFile(pluginsdk.ManifestFile)
	if err != nil {
		t.Fatal(err)
	}
	fields := gjson.GetBytes(manifest, "environmentDrivers.0.configSchema.properties").Map()
	defaults, _ := testDriver.parse(object{"cpu": 1, "memory": 1, "disk": 1, "gpu": 1, "ttlMinutes": 1})
	encoded, err := json.Marshal(defaults)
	if err != nil {
		t.Fatal(err)
	}
	read := gjson.ParseBytes(encoded).Map()
	equal(t, "the fields", strings.Join(slices.Sorted(maps.Keys(fields)), " "), strings.Join(slices.Sorted(maps.Keys(read)), " "))
	for name, field := range fields {
		if shown := field.Get("default"); shown.Exists() {
			equal(t, name, shown.Raw, read[name].Raw)
		}
	}
	equal(t, "the key's format", fields["apiKey"].Get("format").Str, "secret-ref")
}

func TestAProbeCreatesNothing(t *testing.T) {
	h := newHost(t, nil)
	for _, probe := range []struct {
		key, snapshot, want string
		ok                  bool
	}{
		{daytonatest.Key, daytonatest.Snapshot, "Daytona accepts the API key.", true},
		{daytonatest.Key, "team/other", `Daytona has no snapshot "team/other".`, false},
		{daytonatest.ReadOnlyKey, "", "The API key lacks the permission write:sandboxes.", false},
		{"dtn_wrong", "", "Daytona did not accept the API key.", false},
		{"", "", "apiKey is missing: give a Daytona API key.", false},
	} {
		h.config["apiKey"], h.config["snapshot"] = probe.key, probe.snapshot
		found := h.call("environmentProbe", nil)
		equal(t, "the summary", found.Get("summary").Str, probe.want)
		equal(t, "ok", found.Get("ok").Bool(), probe.ok)
	}
	equal(t, "sandboxes made", h.fake.Created(), 0)
}

func TestRetryAfterInEachForm(t *testing.T) {
	t.Parallel()
	equal(t, "the longest", retryAfter(http.Header{"Retry-After": {"2"}, "Retry-After-Sandbox-Create": {"7"}, "Age": {"99"}}), 7*time.Second)
	equal(t, "nonsense", retryAfter(http.Header{"Retry-After": {"-3"}}), 0)
	equal(t, "a date", retryAfter(http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}).Round(time.Hour), time.Hour)
}
