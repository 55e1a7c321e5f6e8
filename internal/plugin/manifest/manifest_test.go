package manifest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
)

// with returns a valid manifest with more members, of which the later of two counts.
func with(members string) []byte {
	return []byte(`{"id":"maps.lamp","apiVersion":1,"version":"1.0.0-rc.1","displayName":"Lamp","description":"Lights.","author":"Maps",
		"categories":["automation"],"entrypoints":{"worker":"./dist/worker.js"},
		"capabilities":["jobs.schedule","agent.tools.register","api.routes.register"],` + members + `}`)
}

// mistakes holds the words that each is refused with.
var mistakes = map[string]string{
	`"id":"Lamp"`:                                     "id must be lower-case",
	`"id":"tools"`:                                    "the name of a route",
	`"apiVersion":2`:                                  "apiVersion must be 1",
	`"apiVersion":"1"`:                                "apiVersion cannot be a JSON string",
	`"version":"1.0"`:                                 "version must be",
	`"author":" "`:                                    "author must have 1 to 200",
	`"categories":["toy"]`:                            `no category "toy"`,
	`"capabilities":[]`:                               "capabilities cannot be empty",
	`"id":"","capabilities":["fly"]`:                  `underscores; there is no capability "fly"`,
	`"entrypoints":{"worker":"/bin/sh"}`:              "inside the plugin's folder",
	`"entrypoints":{"worker":"a/../../b"}`:            "inside the plugin's folder",
	`"webhooks":[{"endpointKey":"a"}]`:                "webhooks needs the capability webhooks.receive",
	`"tools":[{"name":"a"},{"name":"a"}]`:             "a key of its own",
	`"instanceConfigSchema":{"type":"hue"}`:           "is not a JSON Schema",
	`"jobs":[{"jobKey":"a","schedule":"61 * * * *"}]`: "five fields of cron",
	`"apiRoutes":[{"routeKey":"a","method":"PUT","path":"/a","auth":"board"}]`: `cannot have the method "PUT"`,
}

func TestEachMistakeIsNamed(t *testing.T) {
	t.Parallel()
	if m, err := manifest.Parse(with(`"later":true`)); err != nil || !m.NeedsNode() || m.Whole["later"] != true {
		t.Fatalf("a valid manifest gave %+v and %v", m, err)
	}
	for members, words := range mistakes {
		if _, err := manifest.Parse(with(members)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v, want %q", members, err, words)
		}
	}
}

func TestASchemaIsFollowedToNoServer(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the reference was fetched") }))
	defer server.Close()
	if _, err := manifest.Parse(with(fmt.Sprintf(`"instanceConfigSchema":{"$ref":%q}`, server.URL))); err == nil {
		t.Error("the manifest was accepted")
	}
}

const (
	settingsSchema = `{"type":"object","required":["room"],"definitions":{"key":{"type":"string","format":"secret-ref"}},"properties":{
		"token":{"$ref":"#/definitions/key"}, "code":{"type":"string","pattern":"^[0-9]+$"}, "name":{"type":"string","pattern":"^(?!x)"},
		"a/b":{"type":"array","items":{"anyOf":[{"properties":{"key":{"format":"secret-ref"}}}]}}}}`
	settings = `{"token":{"type":"secret_ref","secretId":"one"},"code":"private","name":"n","a/b":[{"key":""},{"key":"two"}]}`
)

func TestRangesAreExplainedInPlainWords(t *testing.T) {
	t.Parallel()
	schema := map[string]any{"properties": map[string]any{"hour": map[string]any{"maximum": 12.5}, "room": map[string]any{"minLength": 3.0}}}
	want := []manifest.FieldError{{Field: "/hour", Message: "must be at most 12.5"}, {Field: "/room", Message: "is too short: the least is 3"}}
	if got := manifest.Check(schema, map[string]any{"hour": 13.0, "room": "a"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSettingsAreCheckedAndTheirSecretsFound(t *testing.T) {
	t.Parallel()
	var schema, config map[string]any
	if json.Unmarshal([]byte(settingsSchema), &schema) != nil || json.Unmarshal([]byte(settings), &config) != nil {
		t.Fatal("the test's JSON is wrong")
	}
	want := []manifest.FieldError{{Field: "/code", Message: "must match the pattern ^[0-9]+$"}, {Field: "/room", Message: "is required"}}
	if got := manifest.Check(schema, config); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	var found []string
	for _, field := range manifest.Secrets(schema, config) {
		found = append(found, field.Path+"="+field.Reference())
	}
	if got := strings.Join(found, " "); got != "/a~1b/1/key=two /token=one" {
		t.Errorf("the secrets are %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for members := range mistakes {
		f.Add(with(members), settings)
	}
	for _, schema := range []string{settingsSchema, `{"$ref":"#"}`, `{"allOf":[{"$ref":"#/allOf"}]}`} {
		f.Add(with(`"instanceConfigSchema":`+schema), settings)
	}
	f.Add(with(`"ID":"other","Capabilities":["http.outbound"]`), "{}")
	f.Fuzz(func(t *testing.T, encoded []byte, settings string) {
		m, err := manifest.Parse(encoded)
		if err != nil {
			if fault.KindOf(err) != fault.Invalid {
				t.Fatalf("%v is not for the user", err)
			}
			return
		}
		// What is enforced is read from the stored copy, so that must say what the user was shown.
		if stored := manifest.Stored(m.Whole); !reflect.DeepEqual(stored, m) || !filepath.IsLocal(m.Entrypoints.Worker) {
			t.Fatalf("%+v is stored as %+v", m, stored)
		}
		var config map[string]any
		_ = json.Unmarshal([]byte(settings), &config) // None at all must do too.
		manifest.Check(m.InstanceConfigSchema, config)
		for _, field := range manifest.Secrets(m.InstanceConfigSchema, config) {
			field.Set("kept")
		}
	})
}
