package app_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

// paperclipai is Paperclip's own command line, pointed at a world.
type paperclipai struct {
	t       *testing.T
	program string
	env     []string
	// copyTo, if set, gets the output as it is printed.
	copyTo *os.File
}

func (w *world) paperclipai() paperclipai {
	w.t.Helper()
	program, err := filepath.Abs("../../.tools/paperclipai/node_modules/.bin/paperclipai")
	check(w.t, err)
	node, nodeErr := exec.LookPath("node")
	if _, err := os.Stat(program); err != nil || nodeErr != nil {
		w.t.Fatal("paperclipai or Node.js is missing. `make test` installs the former.")
	}
	return paperclipai{t: w.t, program: program, env: []string{
		"PATH=" + filepath.Dir(node) + ":/usr/bin:/bin", "HOME=" + w.t.TempDir(), "NO_COLOR=1", "PAPERCLIP_API_URL=" + w.origin,
		"PAPERCLIP_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1", "PAPERCLIP_UPDATE_CHECK=0",
	}}
}

func (p paperclipai) try(arguments ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	var output, complaints strings.Builder
	command := exec.CommandContext(ctx, p.program, arguments...)
	command.Env, command.Dir, command.Stdout, command.Stderr = p.env, p.t.TempDir(), &output, &complaints
	if p.copyTo != nil {
		command.Stdout = io.MultiWriter(&output, p.copyTo)
	}
	err = command.Run()
	return output.String(), complaints.String(), err
}

// run returns what a command prints for people.
func (p paperclipai) run(arguments ...string) string {
	p.t.Helper()
	stdout, stderr, err := p.try(arguments...)
	if err != nil {
		p.t.Fatalf("paperclipai %q: %v\n%s%s", arguments, err, stdout, stderr)
	}
	return stdout
}

func (p paperclipai) json(arguments ...string) gjson.Result {
	p.t.Helper()
	return gjson.Parse(p.run(append(arguments, "--json")...))
}

func TestPaperclipsCommandLineManagesACompany(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	cli := w.paperclipai()
	has(t, cli.json("health"), object{"status": "ok", "deploymentMode": "local_trusted"})
	has(t, cli.json("whoami"), object{"userId": "local-board"})
	company := id(cli.json("company", "create", "--payload-json", `{"name":"Harbour Press"}`))
	w.company = "/companies/" + company
	contains(t, cli.run("company", "list"), "name=Harbour Press")
	has(t, cli.json("company", "current", "-C", company), object{"issuePrefix": "HAR"})

	mara := w.addAgent("Mara", "process", nil)
	contains(t, cli.run("agent", "list", "-C", company), "name=Mara")
	has(t, cli.json("agent", "me", "--api-key", w.create("/agents/"+mara+"/keys", nil).Get("token").Str), object{"id": mara})
	has(t, cli.json("org", "get", "-C", company), object{"0.name": "Mara"})

	has(t, cli.json("issue", "create", "-C", company, "--title", "Set the type", "--priority", "high"), object{"identifier": "HAR-1", "status": "backlog"})
	has(t, cli.json("issue", "update", "HAR-1", "--status", "todo", "--comment", "Use the small font."), object{"status": "todo"})
	has(t, cli.json("issue", "get", "HAR-1"), object{"title": "Set the type", "priority": "high"})
	contains(t, cli.run("issue", "list", "-C", company, "--status", "todo", "--match", "type"), "identifier=HAR-1")
	has(t, cli.json("issue", "comments", "HAR-1"), object{"0.body": "Use the small font."})
	_, stderr, err := cli.try("issue", "get", "HAR-9")
	equal(t, fmt.Sprint(err), "exit status 1")
	contains(t, stderr, "Issue not found")

	w.create(w.company+"/approvals", object{"type": "request_board_approval", "payload": object{"title": "Buy paper"}})
	w.create(w.company+"/secrets", object{"name": "Printer", "value": "printer-password"})
	contains(t, cli.run("approval", "list", "-C", company), "status=pending")
	contains(t, cli.run("activity", "list", "-C", company), "action=issue.created")
	has(t, cli.json("dashboard", "get", "-C", company), object{"tasks.open": 1, "pendingApprovals": 1})
	has(t, cli.json("cost", "summary", "-C", company), object{"companyId": company, "spendCents": 0})
	secrets := cli.run("secrets", "list", "-C", company)
	contains(t, secrets, "name=Printer")
	lacks(t, secrets, "printer-password")
}

func TestPaperclipsCommandLineStartsRuns(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	cli, company := w.paperclipai(), path.Base(w.company)
	// The command stops reading a log when its run ends, so the run lasts until its line is shown.
	shown := filepath.Join(t.TempDir(), "shown")
	const script = `echo ink is dry; until grep -qs "ink is dry" "$0"; do sleep 0.05; done`
	printer := w.addAgent("Noor", "process", object{"command": "sh", "args": []string{"-c", script, shown}})
	following := cli
	var err error
	following.copyTo, err = os.Create(shown)
	check(t, err)
	defer following.copyTo.Close()
	contains(t, following.run("heartbeat", "run", "--agent-id", printer), "succeeded")

	mara := w.addPuppet("Mara")
	woken := cli.json("agent", "wake", "mara", "-C", company, "--reason", "look_around")
	equal(t, mara.next(t, "look_around").route(), "/heartbeat-runs/"+id(woken))
	contains(t, cli.run("run", "list", "-C", company), "id="+id(woken))
	prompted := cli.json("board", "prompt", "--agent", "noor", "-C", company, "Fold the maps")
	has(t, prompted, object{"issue.title": "Fold the maps", "issue.assigneeAgentId": printer})
	w.until("/issues/LAN-1/runs", `#(status=="succeeded").agentId`, printer)
}

func TestPaperclipsCommandLineImportsAndExports(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	cli := w.paperclipai()
	folder, err := filepath.Abs(orchard)
	check(t, err)
	printed := cli.run("company", "import", folder, "--target", "new", "--new-company-name", "Valley Orchard", "--yes")
	for _, words := range []string{"Valley Orchard (created)", "- tasks: 5", "The skill pruning is left out", "needs a value for the secret PRINT_SHOP_TOKEN", "/VAL/dashboard"} {
		contains(t, printed, words)
	}
	w.company = "/companies/" + w.get("/companies").Get("1.id").Str
	out := filepath.Join(t.TempDir(), "out")
	cli.run("company", "export", path.Base(w.company), "--out", out, "--include", "company,agents,projects,issues")
	written, err := pack.ReadPath(out)
	check(t, err)
	sameFiles(t, written, w.exported())

	// For an existing company, the command uploads a package of more than 8 MiB in parts.
	check(t, os.WriteFile(filepath.Join(out, "padding.png"), make([]byte, 9<<20), 0o600))
	has(t, cli.json("company", "import", out, "-C", path.Base(w.company), "--collision", "skip", "--dry-run"), object{
		"plan.agentPlans.#.action": `["skip","skip","skip"]`, "leftOut.0": "The file padding.png is left out.",
	})
}
