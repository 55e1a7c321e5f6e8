package app_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// everyRoute calls visit with each operation of the OpenAPI document, its ids filled in by fill.
func (w *world) everyRoute(fill func(collection, parameter string) string, visit func(method, route string, operation gjson.Result)) {
	parameter := regexp.MustCompile(`([\w-]+)/\{(\w+)\}`)
	for template, item := range w.get("/openapi.json").Get("paths").Map() {
		route := parameter.ReplaceAllStringFunc(strings.TrimPrefix(template, "/api"), func(match string) string {
			parts := parameter.FindStringSubmatch(match)
			return parts[1] + "/" + fill(parts[1], parts[2])
		})
		for method, operation := range item.Map() {
			visit(strings.ToUpper(method), route, operation)
		}
	}
}

func TestEveryRouteOutsideTheDocumentHasAnExample(t *testing.T) {
	t.Parallel()
	sources, err := filepath.Glob("../../internal/api/*.go")
	check(t, err)
	registration := regexp.MustCompile(`(?:mux\.Handle\w*|openWork)\("(\w+ )(?:/api)?(/.*?)"`)
	var found int
	for _, source := range sources {
		for _, match := range registration.FindAllStringSubmatch(string(readFile(t, source)), -1) {
			if found++; undocumented[match[1]+match[2]] == "" {
				t.Errorf("undocumented must have %s%s", match[1], match[2])
			}
		}
	}
	equal(t, found > 0, true)
}

func TestABodyThatIsNoJSONObjectIsRefusedOnEveryRoute(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	bodies := []string{`{"name":`, "{\"name\":\"\xff\xfe\"}", `[1]`, `null`, `{} {}`, `{"status":"todo","STATUS":"bogus"}`, `{"metadata":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`}
	w.everyRoute(func(string, string) string { return "x" }, func(method, route string, operation gjson.Result) {
		if !operation.Get("requestBody").Exists() || operation.Get("requestBody.content.application/octet-stream").Exists() {
			return
		}
		for _, body := range bodies {
			w.expect(http.StatusBadRequest, method, route, strings.NewReader(body))
		}
	})
}

func TestAValueOutOfRangeIsRefused(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for _, query := range []string{"limit=many", "limit=0", "offset=-1", "status=open", "updatedSince=yesterday", "q=%ZZ", "limit=99999999999999999999"} {
		w.expect(http.StatusBadRequest, "GET", w.company+"/issues?"+query, nil)
	}
	w.expect(http.StatusBadRequest, "POST", "/companies", strings.NewReader(`{"name":"x","budgetMonthlyCents":1e40}`))
	for _, twice := range []string{`"workspace":{"sourceType":"local_path","SourceType":"other"}`, `"workspace":{"sourceType":"other"},"workspace":{}`} {
		contains(t, w.expect(http.StatusBadRequest, "POST", w.company+"/projects", strings.NewReader(`{"name":"x",`+twice+`}`)).Raw, "twice")
	}
	w.addAgent("Mara", "process", object{"env": object{"http_proxy": "", "HTTP_PROXY": ""}})
	has(t, w.expect(http.StatusBadRequest, "POST", "/companies", strings.NewReader(`{"name":"x","budgetMonthlyCents":1.0}`)), object{
		"details.0.path": `["budgetMonthlyCents"]`, "details.0.message": "expected a whole number of at most 18 digits, with no point or exponent",
	})
	w.refused(http.StatusBadRequest, "cannot be empty", "POST", "/companies", object{"name": " \n"})
}

func TestUnknownRoutesAndViolationsAreNamed(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.refused(http.StatusNotFound, "GET /api/nowhere", "GET", "/nowhere", nil)
	w.refused(http.StatusNotFound, "DELETE /api/health", "DELETE", "/health", nil)
	has(t, w.expect(http.StatusBadRequest, "POST", w.company+"/issues", object{"priority": "urgent"}), object{
		"error": "Validation error", "details.#.path.0": `["priority","title"]`,
	})
	lacks(t, w.expect(http.StatusBadRequest, "POST", w.company+"/ai-connections", object{"apiKey": canary}).Raw, canary)
	has(t, w.get("/companies"), object{"#": 1})
}

func TestScreensAddressesServeThePage(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for address, status := range map[string]int{"/": 200, "/LAN/issues/LAN-1": 200, "/assets/gone.js": 404} {
		response, err := http.Get(w.origin + address)
		check(t, err)
		check(t, response.Body.Close())
		equal(t, response.StatusCode, status)
		equal(t, strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'self'"), status == 200)
	}
}
