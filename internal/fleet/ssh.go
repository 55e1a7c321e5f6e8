package fleet

import (
	"context"
	"os"
	"path"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// sshKind is a host that the user keeps, so it has no machine to make or delete.
type sshKind struct{ *Fleet }

// sshInput is a config as it is given. A key that is empty, and not absent, is to be forgotten.
type sshInput struct {
	sshlink.Config
	PrivateKey *string `json:"privateKey"`
	Passphrase string  `json:"passphrase"`
}

func (sshKind) prepare(_ context.Context, _ actor.Actor, t *target, _ bool) (err error) {
	var input sshInput
	if err := decodeConfig(t.Config, &input); err != nil {
		return err
	}
	if err := input.Normalize(); err != nil {
		return err
	}
	switch {
	case input.PrivateKey == nil:
	case *input.PrivateKey == "":
		t.key, t.KeyID, t.KeyStore = secret.Value{}, nil, nil
	default:
		if t.key, err = sshlink.UnlockKey(secret.New(*input.PrivateKey), secret.New(input.Passphrase)); err != nil {
			return err
		}
	}
	t.Config, err = column.ObjectOf(input.Config)
	return err
}

// dial also returns the folder there under which everything is kept.
func (k sshKind) dial(ctx context.Context, t target) (shell *sshlink.Shell, base string, err error) {
	dialer := sshlink.Dialer{Key: t.key, AgentSocket: os.Getenv("SSH_AUTH_SOCK"), Patience: k.Patience}
	if err := t.Config.Decode(&dialer.Config); err != nil {
		return nil, "", err
	}
	shell, err = dialer.Dial(ctx)
	return shell, path.Join(dialer.RemoteWorkspacePath, ".paperclip-desktop"), err
}

func (k sshKind) probe(ctx context.Context, t target) (Probe, error) {
	shell, base, err := k.dial(ctx, t)
	if err != nil {
		return Probe{}, err
	}
	defer shell.Close()
	return k.probeMachine(ctx, shell, base)
}

func (k sshKind) open(ctx context.Context, t target, _ *db.EnvironmentLease, request site.Request) (site.Site, error) {
	request.Notice("Connecting to “" + t.Name + "”…")
	shell, base, err := k.dial(ctx, t)
	if err != nil {
		return nil, err
	}
	return k.openRemote(ctx, request, shell, base, shell.Close)
}

func (sshKind) release(context.Context, target, db.EnvironmentLease, bool) error { return nil }
