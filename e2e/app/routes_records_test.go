package app_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin/signintest"
)

// startShutIn runs the binary where generated requests can do no harm. Its providers are scripted, the
// programs that would use the network or the desktop are stand-ins, a relative path leads into a
// temporary folder, and a request for another computer goes to a proxy that fails the test.
func startShutIn(t *testing.T) *process {
	t.Helper()
	standIns := tree{"npm": "#!/bin/sh\nexit 1\n", "xdg-open": "#!/bin/sh\n"}
	for _, program := range registry.Programs() {
		standIns[program.Command] = "#!/bin/sh\nexit 1\n"
	}
	programs := standIns.writeTo(t, t.TempDir())
	signintest.Install(t, programs)
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		t.Errorf("the app tried to reach %s", request.Host)
		reply.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)

	p := &process{world: newWorld(t), home: t.TempDir(), output: filepath.Join(t.TempDir(), "stderr")}
	command := serverCommand(t, p.home, "serve", "--data-dir", p.dataDir, "--port", "0", "--no-browser", "--keychain", "memory",
		"--provider-url", "anthropic="+p.modelURL, "--provider-url", "openai="+p.modelURL+"/v1", "--provider-url", "openrouter="+p.modelURL+"/v1")
	command.Dir = t.TempDir()
	command.Env = append(command.Env, "PATH="+programs+":/usr/bin:/bin", "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL)
	p.launch(command)
	return p
}

// records makes one record of each kind, when it is first asked for.
type records struct {
	// world's company is the one that they are made in.
	*world
	// mark is in every text of the company's.
	mark string
	ids  map[string]string
	// serial keeps names apart.
	serial int
	// live and native are the runs behind the kinds "heartbeat-runs" and "native-runs".
	live   *puppetRun
	native *nativeRun
}

func newRecords(w *world, mark string) *records {
	own := &world{client: w.client, modelURL: w.modelURL, dataDir: w.dataDir}
	return &records{world: own, mark: mark, ids: map[string]string{}}
}

// text is never the same twice. Its spaces keep it from being taken for a host or a package.
func (r *records) text() string {
	r.serial++
	return fmt.Sprint(r.mark, " no ", r.serial)
}

// of returns the id of the record of a kind.
func (r *records) of(name string) string {
	r.t.Helper()
	if r.ids[name] == "" {
		kind, known := recordKinds[name]
		if !known {
			r.t.Fatalf("recordKinds must say how to make one of the %s", name)
		}
		if kind.in != "" {
			r.of(kind.in)
		}
		if r.ids[name] = kind.make(r); r.ids[name] == "" {
			r.t.Fatalf("none of the %s was made", name)
		}
	}
	return r.ids[name]
}

// forget has the next record of a kind, and of those within it, made anew.
func (r *records) forget(name string) {
	delete(r.ids, name)
	for inner, kind := range recordKinds {
		if kind.in == name {
			r.forget(inner)
		}
	}
}

// beside returns the records of another company, which has the same ones of the instance's.
func (r *records) beside(mark string) *records {
	other := newRecords(r.world, mark)
	maps.Copy(other.ids, r.ids)
	other.forget("companies")
	return other
}

var placeholder = regexp.MustCompile(`<([a-z-]+)>`)

// fill replaces each <kind> with its record's id, <text> with a new text and <serial> with a new number.
func (r *records) fill(template string) string {
	r.t.Helper()
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		switch match {
		case "<text>":
			return r.text()
		case "<serial>":
			return strings.TrimPrefix(r.text(), r.mark+" no ")
		default:
			return r.of(strings.Trim(match, "<>"))
		}
	})
}

// recordKind is named for the part of a path that comes before its ids.
type recordKind struct {
	// in is the kind that it belongs to. Without one, it is the instance's.
	in string
	// read is where the board sees it. Without one, it is no record but a value that requests need.
	read string
	make func(*records) string
}

// isPrivate reports whether a kind is one of a company's records.
func isPrivate(name string) bool {
	kind := recordKinds[name]
	return kind.read != "" && (name == "companies" || isPrivate(kind.in))
}

// posted makes a record with one request, whose reply has the id at a path.
func posted(route, body, at string) func(*records) string {
	return func(r *records) string {
		r.t.Helper()
		status, reply := r.try(http.MethodPost, r.fill(route), strings.NewReader(r.fill(body)))
		if status/100 != 2 {
			r.t.Fatalf("POST %s: got %d: %s", route, status, reply.Raw)
		}
		return reply.Get(at).Str
	}
}

// lookedUp finds a record that came with another.
func lookedUp(route, at string) func(*records) string {
	return func(r *records) string { return r.get(r.fill(route)).Get(at).Str }
}

func constant(value string) func(*records) string { return func(*records) string { return value } }

// carded puts a card on the task.
func carded(card object) func(*records) string {
	return func(r *records) string {
		return id(r.create("/issues/"+r.of("issues")+"/interactions", altered(card, object{"title": r.text()})))
	}
}

// recordKinds is filled by init, since making one kind asks for others.
var recordKinds map[string]recordKind

func init() {
	const company, issue = "/companies/<companies>", "/issues/<issues>"
	recordKinds = map[string]recordKind{
		"companies": {"", company, (*records).makeCompany},
		"agents": {"companies", "/agents/<agents>", posted(company+"/agents", `{"name":"<text>","adapterType":"process","adapterConfig":{"command":"true"},
			"instructionsBundle":{"files":{"AGENTS.md":"<text>","NOTES.md":"<text>"}}}`, "id")},
		"keys":   {"agents", "/agents/<agents>/keys", posted("/agents/<agents>/keys", `{"name":"<text>"}`, "id")},
		"tokens": {"agents", "", posted("/agents/<agents>/keys", `{}`, "token")},

		"issues":          {"companies", issue, posted(company+"/issues", `{"title":"<text>","description":"<text>"}`, "id")},
		"other-issues":    {"companies", "/issues/<other-issues>", posted(company+"/issues", `{"title":"<text>"}`, "id")},
		"assigned-issues": {"companies", "", posted(company+"/issues", `{"title":"<text>","status":"todo","assigneeAgentId":"<agents>"}`, "id")},
		"comments":        {"issues", issue + "/comments", posted(issue+"/comments", `{"body":"<text>"}`, "id")},
		"documents":       {"issues", issue + "/documents", (*records).makeDocument},
		"revisions":       {"documents", issue + "/documents/<documents>/revisions", lookedUp(issue+"/documents/<documents>", "latestRevisionId")},
		"attachments":     {"issues", issue + "/attachments", (*records).makeAttachment},
		"interactions":    {"issues", issue + "/interactions", carded(confirmation("May I?"))},
		"questions":       {"issues", issue + "/interactions", carded(paperQuestions())},
		"issue-groups":    {"", "", constant("todo")},
		"labels":          {"companies", company + "/labels", posted(company+"/labels", `{"name":"<text>","color":"#3d5ce0"}`, "id")},
		"goals":           {"companies", "/goals/<goals>", posted(company+"/goals", `{"title":"<text>"}`, "id")},
		"projects":        {"companies", "/projects/<projects>", posted(company+"/projects", `{"name":"<text>"}`, "id")},
		"workspaces":      {"projects", "/projects/<projects>/workspaces", posted("/projects/<projects>/workspaces", `{"name":"<text>","cwd":"<folders>"}`, "id")},
		"changed-tasks":   {"companies", "/issues/<changed-tasks>", (*records).makeChangedTask},
		"blobs":           {"changed-tasks", "", lookedUp("/issues/<changed-tasks>/changes", "files.0.newBlob")},

		"approvals": {"companies", "/approvals/<approvals>", posted(company+"/approvals",
			`{"type":"request_board_approval","payload":{"title":"<text>"},"issueIds":["<issues>"],"requestedByAgentId":"<agents>"}`, "id")},
		"revised-approvals": {"approvals", "/approvals/<revised-approvals>", posted("/approvals/<approvals>/request-revision", `{"decisionNote":"<text>"}`, "id")},
		"budget-incidents":  {"companies", company + "/budgets/overview", (*records).makeIncident},
		"secrets":           {"companies", company + "/secrets", posted(company+"/secrets", `{"name":"<text>","value":"<text>"}`, "id")},
		"routines":          {"companies", "/routines/<routines>", posted(company+"/routines", `{"title":"<text>","assigneeAgentId":"<agents>"}`, "id")},
		"routine-revisions": {"routines", "/routines/<routines>", lookedUp("/routines/<routines>", "latestRevisionId")},
		"routine-triggers":  {"routines", "/routines/<routines>", posted("/routines/<routines>/triggers", `{"kind":"webhook","label":"<text>"}`, "trigger.id")},
		"schedules":         {"routines", "/routines/<routines>", posted("/routines/<routines>/triggers", `{"kind":"schedule","cronExpression":"0 0 1 1 *"}`, "trigger.id")},
		"public":            {"routines", "/routines/<routines>", posted("/routines/<routines>/triggers", `{"kind":"webhook","signingMode":"none"}`, "trigger.publicId")},

		"heartbeat-runs":     {"companies", "/heartbeat-runs/<heartbeat-runs>", (*records).makeRun},
		"run-tokens":         {"heartbeat-runs", "", func(r *records) string { return r.live.env["PAPERCLIP_API_KEY"] }},
		"run-origins":        {"heartbeat-runs", "", func(r *records) string { return r.live.origin }},
		"secret-keys":        {"heartbeat-runs", "", func(r *records) string { return r.live.get("/agents/me/secrets").Get("secrets.0.key").Str }},
		"running-agents":     {"heartbeat-runs", "/agents/<running-agents>", lookedUp("/heartbeat-runs/<heartbeat-runs>", "agentId")},
		"running-issues":     {"heartbeat-runs", "/issues/<running-issues>", lookedUp("/heartbeat-runs/<heartbeat-runs>", "contextSnapshot.issueId")},
		"environment-leases": {"heartbeat-runs", "/environment-leases/<environment-leases>", lookedUp("/heartbeat-runs/<heartbeat-runs>", "contextSnapshot.paperclipEnvironment.leaseId")},
		"native-runs":        {"companies", "/heartbeat-runs/<native-runs>", (*records).makeNativeRun},
		"native-agents":      {"native-runs", "/agents/<native-agents>", lookedUp("/heartbeat-runs/<native-runs>", "agentId")},
		"native-documents":   {"native-runs", "", (*records).makeNativeDocument},
		"deliverables": {"native-runs", "", func(r *records) string {
			tree{"map": "N"}.writeTo(r.t, r.native.env["PAPERCLIP_WORKSPACE_CWD"])
			return "map"
		}},
		"artifacts":           {"native-runs", "", (*records).makeArtifact},
		"permission-requests": {"native-runs", company + "/inbox", (*records).makePermissionRequest},
		"permission-rules":    {"native-runs", "/agents/<native-agents>/permission-rules", (*records).makePermissionRule},

		"ai-connections": {"companies", company + "/ai-connections", posted(company+"/ai-connections",
			`{"provider":"openai","method":"api_key","ownership":"personal","name":"<text>","apiKey":"`+canary+`"}`, "connectionId")},
		"tool-connections":   {"ai-connections", company + "/ai-connections", func(r *records) string { return r.of("ai-connections") }},
		"grants":             {"ai-connections", company + "/ai-connections", (*records).findGrant},
		"attempts":           {"companies", company + "/ai-connections/local/attempts/<attempts>", (*records).makeSignIn},
		"waiting-issues":     {"companies", "/issues/<waiting-issues>", (*records).makeWaitingTask},
		"connection-intents": {"waiting-issues", "/issues/<waiting-issues>/interactions", func(r *records) string { return path.Base(r.card(r.fill("/issues/<waiting-issues>"))) }},

		"environments": {"", "/environments/<environments>", posted(company+"/environments",
			`{"name":"Shared <serial>","driver":"ssh","config":{"host":"127.0.0.1","port":<ports>,"username":"<text>"},"envVars":{"INK":"<text>"},"metadata":{"rack":"<text>"}}`, "id")},
		"model-providers": {"", "/model-providers", posted("/model-providers", `{"name":"Shared <serial>","baseUrl":"<servers>/v1","apiKey":"`+canary+`","models":["small"]}`, "id")},
		"backups":         {"", "/instance/backups", posted("/instance/backups", `{}`, "name")},
		"transfers":       {"", "", (*records).makeUpload},
		"parts":           {"", "", constant("0")},
		"programs":        {"", "", constant("codex_local")},
		"trials":          {"", "/trials/<trials>", (*records).makeTrial},

		"plugins":        {"", "/plugins/<plugins>", func(r *records) string { return r.installPlugin(goProbe, nil, nil).route[len("/plugins/"):] }},
		"plugin-configs": {"companies", "/plugins/<plugins>/config?companyId=<companies>", posted("/plugins/<plugins>/config", `{"companyId":"<companies>","configJson":{"greeting":"<text>"}}`, "companyId")},
		"jobs":           {"plugins", "/plugins/<plugins>/jobs", constant("broken")},
		"data":           {"", "", constant("run")},
		"actions":        {"", "", constant("run")},
		"webhooks":       {"", "", constant("run")},
		"drivers":        {"", "", constant("box")},
		"plugin-folders": {"", "", func(r *records) string { return rawFiles(fmt.Sprint("raw", r.serial), nil).writeTo(r.t, r.t.TempDir()) }},

		"folders":       {"", "", func(r *records) string { return tree{"inner/map.txt": "North"}.writeTo(r.t, r.t.TempDir()) + "/inner" }},
		"servers":       {"", "", func(r *records) string { return r.modelURL }},
		"ports":         {"", "", func(r *records) string { return r.modelURL[strings.LastIndex(r.modelURL, ":")+1:] }},
		"memberships":   {"", "", (*records).makeMembership},
		"organisations": {"", "", func(r *records) string { return r.startDen().origin }},
	}
}

func (r *records) makeCompany() string {
	r.company = r.addCompany(r.text())
	r.arrive(r.origin)
	return path.Base(r.company)
}

func (r *records) makeDocument() string {
	key := fmt.Sprint("notes-", r.serial)
	r.expect(http.StatusCreated, "PUT", "/issues/"+r.of("issues")+"/documents/"+key, object{"format": "markdown", "body": r.text()})
	return key
}

func (r *records) makeAttachment() string {
	return id(r.upload("/issues/"+r.of("issues"), r.text(), strings.NewReader(r.text()), http.StatusCreated))
}

func (r *records) makeChangedTask() string {
	user := gittest.New(r.t, "map", "one\n")
	project := r.create(r.company+"/projects", object{"name": r.text(), "useWorktrees": true, "workspace": object{"cwd": user.Path}})
	p := gitProject{world: r.world, user: user, mara: r.addPuppet(r.text()), route: "/projects/" + id(project)}
	issue := p.complete(r.text(), "map", r.text())
	// Sending the work back would start a run that nothing ends, and enough of those take every slot.
	r.post("/agents/"+p.mara.id+"/pause", nil)
	return path.Base(issue)
}

func (r *records) makeIncident() string {
	spender := r.addAgent(r.text(), "process", object{"command": "true"})
	r.setBudget("agent", spender, 1)
	r.create(r.company+"/cost-events", spending(spender, 2))
	return r.get(r.company + "/budgets/overview").Get(`activeIncidents.#(scopeId=="` + spender + `").id`).Str
}

// makeRun leaves it live, with a secret in the variable INK.
func (r *records) makeRun() string {
	if r.live != nil {
		r.dismiss(r.live.env)
	}
	_, secret := r.addSecret(r.text(), r.text())
	mara := r.addPuppet(r.text(), object{"env": object{"INK": secret}})
	r.addIssue(object{"title": r.text(), "assigneeAgentId": mara.id})
	r.live = mara.next(r.t, "issue_assigned")
	return path.Base(r.live.route())
}

// dismiss frees the slot of a run that was forgotten, unless its company has gone.
func (r *records) dismiss(env map[string]string) {
	r.try(http.MethodPost, "/agents/"+env["PAPERCLIP_AGENT_ID"]+"/terminate", nil)
}

func (r *records) makeNativeRun() string {
	if r.native != nil {
		r.dismiss(r.native.env)
	}
	noor := r.addNativePuppet(r.text())
	r.addIssue(object{"title": r.text(), "assigneeAgentId": noor.id})
	r.native = noor.next(r.t, "issue_assigned")
	return path.Base(r.native.route())
}

func (r *records) makeNativeDocument() string {
	r.expect(http.StatusCreated, "PUT", r.native.issue()+"/documents/notes", object{"format": "markdown", "body": r.text()})
	return "notes"
}

func (r *records) makeArtifact() string {
	long := path.Base(r.addIssue(object{"title": r.text(), "description": strings.Repeat("ink ", 10_000)}))
	return r.native.tool("call_api", object{"operationId": "GET /api/issues/{id}", "pathParams": object{"id": long}}).Get("artifact.artifactId").Str
}

func (r *records) makePermissionRequest() string {
	command := "echo " + r.text()
	r.native.seekCommand(command)
	asked := `items.#(permission.@tostr%"*` + command + `*")#`
	return r.until(r.company+"/inbox", asked+"|#", "1").Get(asked + "|0.permission.id").Str
}

func (r *records) makePermissionRule() string {
	r.post("/permission-requests/"+r.makePermissionRequest()+"/answer", object{"decision": "always"})
	return r.get(r.fill("/agents/<native-agents>/permission-rules")).Get("0.id").Str
}

func (r *records) findGrant() string {
	return r.get(r.company + "/ai-connections").Get(`connections.#(id=="` + r.of("ai-connections") + `").grantId`).Str
}

func (r *records) makeSignIn() string {
	attempts := r.company + "/ai-connections/local/attempts"
	started := r.create(attempts, object{"provider": provider.Anthropic}).Get("sessionId").Str
	r.until(attempts+"/"+started, "needsCode", "true")
	return started
}

// makeWaitingTask gives it an agent that has no account.
func (r *records) makeWaitingTask() string {
	return path.Base(r.addIssue(object{"title": r.text(), "assigneeAgentId": r.addAgent(r.text(), "claude_local", nil)}))
}

func (r *records) makeMembership() string {
	den{client: client{t: r.t, origin: r.of("organisations")}.atRoot(), app: r.world}.join()
	return member
}

func smallPackage(t *testing.T) []byte {
	t.Helper()
	var archive bytes.Buffer
	check(t, pack.Files{pack.CompanyFile: []byte("---\nname: Imported\n---\n")}.WriteZip(&archive, "company"))
	return archive.Bytes()
}

func (r *records) makeUpload() string { return path.Base(r.uploadZip(smallPackage(r.t))) }

func (r *records) makeTrial() string {
	started := r.create("/trials", nil).Get("companyId").Str
	r.expect(http.StatusOK, "DELETE", "/trials/"+started, nil)
	return started
}

// readFile is for a file that the test has made.
func readFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	check(t, err)
	return content
}
