package app_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin/signintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// setup is a computer on which both doctor and serve are run.
type setup struct {
	t             *testing.T
	home, dataDir string
	flags, env    []string
	// program replaces the built app.
	program string
	user    *syscall.Credential
	// unshare holds arguments for that command, to give the app a disk of its own.
	unshare []string
}

func newSetup(t *testing.T) *setup {
	t.Helper()
	home, err := os.MkdirTemp("", "doctor-") //nolint:usetesting // Another user must be able to reach it.
	check(t, errors.Join(err, os.Chmod(home, 0o755)))
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return &setup{t: t, home: home, dataDir: filepath.Join(home, "données #1"), env: []string{"PATH=/usr/bin:/bin"}}
}

// beside is the setup of a started process.
func beside(p *process, env ...string) *setup {
	return &setup{t: p.t, home: p.home, dataDir: p.dataDir, env: env, flags: []string{
		"--provider-url", "anthropic=" + p.modelURL, "--provider-url", "openai=" + p.modelURL + "/v1",
	}}
}

func (s *setup) command(args ...string) *exec.Cmd {
	command := serverCommand(s.t, s.home, slices.Concat(args, []string{"--data-dir", s.dataDir, "--port", "0", "--no-browser"}, s.flags)...)
	command.Path, command.Dir = cmp.Or(s.program, command.Path), s.home
	command.Env, command.SysProcAttr = append(command.Env, s.env...), &syscall.SysProcAttr{Credential: s.user}
	if s.unshare != nil {
		command.Path, command.Args = "/usr/bin/unshare", slices.Concat([]string{"unshare"}, s.unshare, command.Args)
	}
	return command
}

// doctor returns the report, having checked what must hold of every one.
func (s *setup) doctor(args ...string) gjson.Result {
	s.t.Helper()
	command := s.command(append([]string{"doctor", "--json"}, args...)...)
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if !gjson.ValidBytes(output) {
		s.t.Fatalf("doctor printed %q and %q: %v", output, &complaint, err)
	}
	report := gjson.ParseBytes(output)
	equal(s.t, report.Get("healthy").Bool(), err == nil)
	equal(s.t, report.Get(`checks.#(status=="failed")`).Exists(), err != nil)
	for _, found := range report.Get("checks").Array() {
		if status := found.Get("status").Str; (status == "failed" || status == "warning") && found.Get("fix").Str == "" {
			s.t.Errorf("there is no fix in %s", found.Raw)
		}
	}
	lacks(s.t, string(output)+complaint.String(), canary)
	return report
}

// serve starts the app and stops it. It returns what the app said if it did not start.
func (s *setup) serve() (refusal string) {
	s.t.Helper()
	command := s.command("serve")
	var complaint bytes.Buffer
	command.Stderr = &complaint
	stdout, err := command.StdoutPipe()
	check(s.t, cmp.Or(err, command.Start()))
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		equal(s.t, command.Wait() != nil, true)
		return complaint.String()
	}
	check(s.t, errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait()))
	return ""
}

// withData gives the setup a database, and returns its path.
func (s *setup) withData() string {
	s.t.Helper()
	file := datadir.Dir(s.dataDir).Database()
	check(s.t, errors.Join(os.Mkdir(s.dataDir, 0o700), os.WriteFile(file, emptyDatabase(), 0o600)))
	return file
}

// emptyDatabase is migrated once, since that is slow under the race detector.
var emptyDatabase = sync.OnceValue(func() []byte {
	file := filepath.Join(os.Getenv("HOME"), "empty.db")
	if data, err := store.Open(context.Background(), file); err != nil || data.Close() != nil {
		panic(fmt.Sprint("the empty database was not made: ", err))
	}
	content, _ := os.ReadFile(file)
	return content
})

// asOrdinaryUser hands the home folder to someone whom permissions bind.
func (s *setup) asOrdinaryUser() {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	check(s.t, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, os.Lchown(path, nobody, nobody)) }))
}

func (s *setup) query(statement string) {
	(&world{client: client{t: s.t}, dataDir: s.dataDir}).query(statement)
}

func (s *setup) write(name, content string) {
	path := filepath.Join(s.home, name)
	syscall.ForkLock.RLock() // A process forked meanwhile would keep a script from running.
	defer syscall.ForkLock.RUnlock()
	check(s.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o755)))
}

// files describes everything in the home folder.
func (s *setup) files() (listing string) {
	check(s.t, filepath.Walk(s.home, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			listing += fmt.Sprintln(path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return listing
}

func finding(report gjson.Result, id string) gjson.Result {
	return report.Get(`checks.#(id=="` + id + `")`)
}

func found(t *testing.T, report gjson.Result, id, status, words string) {
	t.Helper()
	has(t, finding(report, id), object{"status": status})
	contains(t, finding(report, id).Get("detail").Str, words)
}

func TestDoctorAgreesWithAStartAndChangesNothing(t *testing.T) {
	t.Parallel()
	const starts, refused = true, false
	for _, c := range []struct {
		name              string
		starts            bool
		id, status, words string
		arrange           func(*setup)
	}{
		{"before the first start", starts, "data_folder", "ok", "will be created", func(*setup) {}},
		{"sound data", starts, "database", "ok", "up to date", func(s *setup) { s.withData() }},
		{"no keychain", starts, "keychain", "warning", "No keychain", func(s *setup) { s.env = append(s.env, keychaintest.StartBus(s.t).Env()) }},
		{"a log that cannot be written", starts, "data_folder", "warning", "logs", func(s *setup) { s.withData(); s.write("données #1/logs", "") }},
		{"a folder that others can read", starts, "data_folder", "warning", "other users", func(s *setup) { s.withData(); check(s.t, os.Chmod(s.dataDir, 0o755)) }},
		{"a file for a folder", refused, "data_folder", "failed", "is a file", func(s *setup) { s.write("données #1", "") }},
		{"a shared folder", refused, "data_folder", "failed", "shared with other users", func(s *setup) {
			s.withData()
			check(s.t, os.Chmod(s.dataDir, fs.ModeSticky|0o777))
		}},
		{"a folder that cannot be made", refused, "data_folder", "failed", "cannot write", func(s *setup) {
			s.asOrdinaryUser()
			check(s.t, os.Chmod(s.home, 0o500))
		}},
		{"a read-only database", refused, "data_folder", "failed", "paperclip.db", func(s *setup) {
			check(s.t, os.Chmod(s.withData(), 0o400))
			s.asOrdinaryUser()
		}},
		{"a file for the records of runs", refused, "data_folder", "failed", "supervision", func(s *setup) { s.withData(); s.write("données #1/supervision", "") }},
		{"a file for the records of plugins' workers", refused, "data_folder", "failed", "plugin-supervision", func(s *setup) {
			s.withData()
			s.write("données #1/plugin-supervision", "")
		}},
		{"not a database", refused, "database", "failed", "damaged", func(s *setup) { s.withData(); s.write("données #1/paperclip.db", strings.Repeat("junk", 2000)) }},
		{"a damaged page", refused, "database", "failed", "damaged", func(s *setup) {
			content := slices.Clone(emptyDatabase())
			clear(content[len(content)/2:][:16<<10])
			check(s.t, os.WriteFile(s.withData(), content, 0o600))
		}},
		{"damage that a start does not read", starts, "database", "failed", "damaged", func(s *setup) {
			file := s.withData()
			s.query("CREATE TABLE ballast AS SELECT randomblob(5e6)")
			data, err := store.Open(s.t.Context(), file)
			check(s.t, err)
			check(s.t, data.Close())
			info, statErr := os.Stat(file)
			content, err := os.ReadFile(file)
			check(s.t, errors.Join(statErr, err))
			clear(content[len(content)/2:][:16<<10])
			check(s.t, errors.Join(os.WriteFile(file, content, 0o600), os.Chtimes(file, time.Time{}, info.ModTime())))
		}},
		{"a database that has gone", refused, "database", "failed", "missing or empty", func(s *setup) {
			file := s.withData()
			_, err := backup.Shelf{Dir: datadir.Dir(s.dataDir)}.Take(s.t.Context(), backup.BeforeUpgrade)
			check(s.t, errors.Join(err, os.Remove(file)))
		}},
		{"a full disk", refused, "disk", "failed", "is full", func(s *setup) {
			s.withData()
			s.unshare = []string{"--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=512k,mode=700 tmpfs "$0" && exec "$@"`, s.dataDir}
		}},
		{"a newer format", refused, "database", "failed", "newer Paperclip Desktop", func(s *setup) {
			s.withData()
			s.query("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)")
		}},
		{"a taken port", refused, "port", "failed", "in use by another program", func(s *setup) {
			taken, err := net.Listen("tcp4", "127.0.0.1:0")
			check(s.t, err)
			s.t.Cleanup(func() { _ = taken.Close() })
			s.flags = []string{"--port", strings.TrimPrefix(taken.Addr().String(), "127.0.0.1:")}
		}},
		{"no supervisor", refused, "supervisor", "failed", "paperclip-runnerd is missing", func(s *setup) { s.copyApp() }},
		{"a broken supervisor", starts, "supervisor", "failed", "does not run", func(s *setup) { s.copyApp(); s.write("paperclip-runnerd", "#!/nowhere\n") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSetup(t)
			c.arrange(s)
			before := s.files()
			report := s.doctor()
			equal(t, s.files(), before)
			found(t, report, c.id, c.status, c.words)

			refusal := s.serve()
			equal(t, refusal == "", c.starts)
			equal(t, report.Get(`checks.#(stopsStart==true).id`).Str == c.id, !c.starts)
			equal(t, report.Get(`checks.#(stopsStart==true)`).Exists(), !c.starts)
			if !c.starts {
				contains(t, refusal, c.words)
				contains(t, refusal, finding(report, c.id).Get("command").Str)
			}
		})
	}
}

// copyApp moves the app away from its supervisor.
func (s *setup) copyApp() {
	check(s.t, buildApp())
	s.program = filepath.Join(s.home, "paperclip-server")
	check(s.t, os.Link(filepath.Join(binDir, "paperclip-server"), s.program))
}

func TestDoctorRefusesTheFlagsThatAStartDoes(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--keychain=file", "--provider-url=openai", "--provider-url=acme=http://127.0.0.1:1"} {
		s := newSetup(t)
		s.flags = []string{flag}
		said, err := s.command("doctor").CombinedOutput()
		equal(t, err != nil, true)
		equal(t, string(said), s.serve())
	}
}

func TestDoctorFollowsAnAccountWhileTheAppRunsAndAfter(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	env := []string{keyring.Env(), "PATH=/usr/bin:/bin"}
	p := startProcess(t, env...)
	s := beside(p, env...)
	id := "account:" + p.connect(provider.Anthropic).Get("connectionId").Str

	report := s.doctor()
	found(t, report, id, "ok", "accepts its key")
	found(t, report, "port", "ok", p.origin)
	has(t, finding(report, "data_folder"), object{"status": "ok", "stopsStart": true})
	contains(t, s.serve(), "already in use")
	equal(t, p.get("/instance/doctor").Get("checks.#.status").Raw, report.Get("checks.#.status").Raw)

	p.post("/instance/keychain/memory", nil)
	held := "account:" + p.connect(provider.OpenAI).Get("connectionId").Str
	found(t, p.get("/instance/doctor"), held, "ok", "accepts its key")
	found(t, s.doctor(), held, "skipped", "memory of the running app")
	p.stop()
	found(t, s.doctor(), held, "failed", "until the app quit")

	other := httptest.NewServer(scripted.New(nil, "sk-another-key"))
	s.flags = []string{"--provider-url", "anthropic=" + other.URL}
	found(t, s.doctor(), id, "failed", "refuses its key")
	other.Close()
	found(t, s.doctor(), id, "warning", "could not be reached")

	keyring.Lock()
	report = s.doctor()
	found(t, report, "keychain", "failed", "locked")
	found(t, report, id, "failed", "cannot be read")
	s.flags = append(s.flags, "--keychain", "memory")
	found(t, s.doctor(), "keychain", "failed", "out of reach")
}

func TestDoctorChecksProgramsSignInsAndTheProfile(t *testing.T) {
	t.Parallel()
	tools := t.TempDir()
	signintest.Install(t, tools)
	env := "PATH=" + tools + ":/usr/bin:/bin"
	p := startProcess(t, env)
	s := beside(p, env)
	login := filepath.Join(p.home, ".claude")
	signintest.SignIn(t, login)
	connected := p.create(p.company+"/ai-connections/local", object{"provider": "anthropic"})
	id := "account:" + connected.Get("connectionId").Str
	report := s.doctor()
	found(t, report, id, "ok", "signed in")
	found(t, report, "program:claude_local", "warning", "Version 0.0.0")
	found(t, report, "shell_profile", "ok", "no provider")

	p.addAgent("Mara", "codex_local", nil)
	p.addAgent("Noor", "process", object{"command": "/nowhere/tool"})
	check(t, errors.Join(os.RemoveAll(login), os.Remove(filepath.Join(tools, "codex"))))
	s.write(".zshrc", "export OPENAI_API_KEY="+canary+"\n")
	report = s.doctor()
	found(t, report, id, "failed", "signed out")
	found(t, report, "program:codex_local", "failed", "1 agent cannot run")
	found(t, report, "commands", "failed", "“/nowhere/tool” for “Noor”")
	found(t, report, "shell_profile", "warning", "OPENAI_API_KEY ("+p.home+"/.zshrc, line 1)")

	plain, err := s.command("doctor").Output()
	equal(t, err != nil, true)
	contains(t, string(plain), "FAILED   Codex: Not installed, so 1 agent cannot run.\n         Fix: ")
}

func TestDoctorReadsTheRealProgramsVersionsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.env = nil
	before := s.files()
	report := s.doctor()
	for _, program := range registry.Programs() {
		if !program.Optional {
			found(t, report, "program:"+program.AdapterType, "ok", "Version "+program.Version)
		}
	}
	equal(t, s.files(), before)
}
