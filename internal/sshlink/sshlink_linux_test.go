package sshlink_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"errors"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
)

func start(t *testing.T, shell string) (*sshtest.Host, sshlink.Dialer) {
	t.Helper()
	path, err := exec.LookPath(shell)
	check(t, err)
	host := sshtest.Start(t, path)
	return host, sshlink.Dialer{
		Config: sshlink.Config{Host: "127.0.0.1", Port: host.Port, Username: sshtest.User, KnownHosts: host.KnownHosts},
		Key:    secret.New(host.PrivateKey), Patience: time.Minute,
	}
}

func signIn(t *testing.T, dialer sshlink.Dialer) error {
	t.Helper()
	shell, err := dialer.Dial(t.Context())
	if err == nil {
		shell.Close()
	}
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refused returns the refusal's details.
func refused(t *testing.T, err error, code, words string) map[string]any {
	t.Helper()
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Code != code || !strings.Contains(refusal.Message, words) {
		t.Fatalf("got %#v, want the code %q and %q", err, code, words)
	}
	return refusal.Details
}

func TestScriptsArriveWholeUnderAnyLoginShell(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"sh", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, dialer := start(t, name)
			shell, err := dialer.Dial(t.Context())
			check(t, err)
			defer shell.Close()
			const word = "it's \\' $HOME `é`\n!"
			said, err := shell.Run(t.Context(), "printf %s "+outpost.Quote(word)+"\ncat", " and its input")
			check(t, err)
			if said != word+" and its input" {
				t.Fatalf("got %q", said)
			}
			_, err = shell.Run(t.Context(), "echo no room >&2; exit 3", "")
			refused(t, err, "", "no room")
		})
	}
}

func TestAHostIsTrustedOnlyByItsKey(t *testing.T) {
	t.Parallel()
	host, dialer := start(t, "sh")
	dialer.KnownHosts = ""
	if asked := refused(t, signIn(t, dialer), sshlink.CodeHostUnknown, "SHA256:"); asked["knownHosts"] != host.KnownHosts {
		t.Fatalf("it offers to trust %v", asked)
	}
	dialer.StrictHostKeyChecking = new(false)
	check(t, signIn(t, dialer))

	name, key, _ := strings.Cut(host.KnownHosts, " ")
	dialer.KnownHosts = "# mine\r\n" + knownhosts.HashHostname(name) + " " + key + "\r\n"
	check(t, signIn(t, dialer))
	host.ChangeKey()
	refused(t, signIn(t, dialer), sshlink.CodeHostChanged, "has changed")
	dialer.KnownHosts = "@revoked " + host.ChangeKey()
	refused(t, signIn(t, dialer), "", "revoked")
}

func TestALockedKeyAndAnAgentBothSignIn(t *testing.T) {
	t.Parallel()
	host, dialer := start(t, "sh")
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	check(t, err)
	public, err := ssh.NewPublicKey(&private.PublicKey)
	check(t, err)
	host.Authorize(public)
	refused(t, signIn(t, dialer), "", "authorized_keys")

	block, err := ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("open"))
	check(t, err)
	pasted := secret.New("  " + strings.ReplaceAll(string(pem.EncodeToMemory(block)), "\n", "\r\n"))
	_, err = sshlink.UnlockKey(pasted, secret.Value{})
	refused(t, err, "passphrase_needed", "has a passphrase")
	dialer.Key, err = sshlink.UnlockKey(pasted, secret.New("open"))
	check(t, err)
	check(t, signIn(t, dialer))
	_, err = sshlink.UnlockKey(secret.New(string(ssh.MarshalAuthorizedKey(public))), secret.Value{})
	refused(t, err, "", "a public key")

	dialer.Key, dialer.AgentSocket = secret.Value{}, filepath.Join(host.Home, "agent")
	refused(t, signIn(t, dialer), "", "No ssh-agent")
	program := exec.Command("ssh-agent", "-D", "-a", dialer.AgentSocket)
	output, err := program.StdoutPipe()
	check(t, errors.Join(err, program.Start()))
	defer func() { _, _ = program.Process.Kill(), program.Wait() }()
	_, err = output.Read(make([]byte, 1)) // It prints once it listens.
	check(t, err)
	refused(t, signIn(t, dialer), "", "holds no key")
	conn, err := net.Dial("unix", dialer.AgentSocket)
	check(t, err)
	defer conn.Close()
	check(t, agent.NewClient(conn).Add(agent.AddedKey{PrivateKey: private}))
	check(t, signIn(t, dialer))
}

func TestAHostThatIsSilentOrGoneMayComeBack(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	key, _ := sshtest.NewKey(t)
	dialer := sshlink.Dialer{
		Config: sshlink.Config{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Username: sshtest.User},
		Key:    secret.New(key), Patience: 50 * time.Millisecond,
	}
	refused(t, signIn(t, dialer), environment.CodeUnreachable, "did not answer")
	check(t, listener.Close())
	refused(t, signIn(t, dialer), environment.CodeUnreachable, "There is no connection")
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	t.Parallel()
	for words, config := range map[string]sshlink.Config{
		"host is missing": {Username: "mara"},
		"their own field": {Host: "mara@build.example:22", Username: "mara"},
		"not a host's":    {Host: "-oProxyCommand=x", Username: "mara"},
		"1 to 65535":      {Host: "build.example", Username: "mara", Port: 70000},
		"name of the use": {Host: "::1"},
		"full path":       {Host: "build.example", Username: "mara", RemoteWorkspacePath: "~/work"},
		"line 2":          {Host: "build.example", Username: "mara", KnownHosts: "\nbuild.example ssh-ed25519 ?"},
	} {
		refused(t, config.Normalize(), "", words)
	}
}
