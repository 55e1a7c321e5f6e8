package den

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

const key = "sk-canary-0123456789"

func FuzzAProviderIsReadIntoWhatIsSafeToStore(f *testing.F) {
	f.Add(`{"id":"lpr_1","name":"A\nB ` + key + `","apiKey":"` + key + `","providerConfig":{"api":"https://x/` + key + `"},"models":[{"id":"` + key + `"},{"id":"{env:HOME}"}]}`)
	f.Add(`{"id":"../openai","models":[{"id":"a","config":{"cost":{"input":-1,"output":"x"},"limit":{"context":-5}}},{"id":"a"}]}`)
	f.Add(`[]`)
	f.Fuzz(func(t *testing.T, entry string) {
		read := readProvider(json.RawMessage(entry))
		if read.ID != "" && (!read.ID.Managed() || strings.ContainsAny(string(read.ID), "/.?")) || (read.ID == "" && !read.Malformed) {
			t.Errorf("the id %q was taken", read.ID)
		}
		if read.Name == "" || strings.ContainsAny(read.Name, "\r\n") || (read.Key.Reveal() == key && strings.Contains(fmt.Sprint(read), key)) {
			t.Errorf("%+v is not fit to show", read)
		}
		for at, model := range read.Models {
			if !provider.ValidModelID(model.ID) || model.ContextTokens < 0 || (model.Price != nil && model.Price.Input < 0) || (at > 0 && read.Models[at-1].ID >= model.ID) {
				t.Errorf("%+v was kept", model)
			}
		}
	})
}

func TestOnlyACatalogueProviderStandsForAVendor(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]provider.ID{"models_dev": provider.Anthropic, "custom": ""} {
		read := readProvider(json.RawMessage(`{"id":"lpr_1","providerId":"anthropic","source":"` + source + `","providerConfig":{"npm":"@ai-sdk/anthropic"}}`))
		if read.Vendor != want || read.Dialect != provider.Messages {
			t.Errorf("%s gave %+v", source, read)
		}
	}
}

func TestTheAPIBaseIsTheServersOwnOnlyIfItIsSecure(t *testing.T) {
	t.Parallel()
	for named, want := range map[string]string{"https://api.example.test/den/": "https://api.example.test/den", "http://api.example.test": "", "": ""} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, `{"denApiUrl":%q}`, named) }))
		t.Cleanup(server.Close)
		if want == "" {
			want = server.URL + "/api/den"
		}
		web, err := ParseAddress(server.URL + "/#home")
		if err != nil {
			t.Fatal(err)
		}
		if got := (Client{Transport: server.Client().Transport, Timeout: DefaultTimeout}).Locate(t.Context(), web); got != want {
			t.Errorf("%q gave %q, want %q", named, got, want)
		}
	}
}

func TestALinkCannotNameAnInsecureServer(t *testing.T) {
	t.Parallel()
	if _, err := ParseLink(secret.New("openwork://den-auth?grant=0123456789ab&denBaseUrl=http://den.example.test")); err == nil || !strings.Contains(err.Error(), "https") {
		t.Errorf("got %v", err)
	}
}
