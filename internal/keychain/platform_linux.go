package keychain

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/godbus/dbus/v5"
)

// Names from the Secret Service specification.
const (
	secretsName     = "org.freedesktop.secrets"
	secretsPath     = "/org/freedesktop/secrets"
	loginCollection = secretsPath + "/collection/login"
	noObject        = "/"

	serviceInterface    = "org.freedesktop.Secret.Service"
	collectionInterface = "org.freedesktop.Secret.Collection"
	promptInterface     = "org.freedesktop.Secret.Prompt"
)

var (
	statusNoBus = absent("No keychain can be reached, because the app is running outside a desktop login. " +
		"Start it from your desktop.")
	statusNoService = absent("No keychain is running. " +
		"Start one that offers the Secret Service, such as GNOME Keyring, KWallet or KeePassXC.")
	statusNoCollection = absent("The keychain has no default keyring. " +
		"Create one in your password manager (Passwords and Keys, on GNOME).")
)

// platform asks the Secret Service about its state, and listens for changes to it.
type platform struct {
	recheck func()

	lifetime context.Context // It ends the connection, not a call.
	close    context.CancelFunc

	// conn is used by probe alone, and probes never overlap.
	conn *dbus.Conn
	// awaiting is whether a question to a hanging service is still open.
	awaiting atomic.Bool
}

// newPlatform returns a platform that calls recheck when the state may have changed.
func newPlatform(recheck func()) *platform {
	lifetime, cancel := context.WithCancel(context.Background())
	return &platform{recheck: recheck, lifetime: lifetime, close: cancel}
}

func (p *platform) probe(ctx context.Context) Status {
	if err := p.connect(ctx); err != nil {
		if ctx.Err() != nil {
			return statusUnresponsive
		}
		return statusNoBus
	}
	status, err := inspect(ctx, p.conn)
	switch {
	case err == nil:
		return status
	case ctx.Err() != nil:
		go p.awaitAnswer(p.conn)
		return statusUnresponsive
	case isNoService(err):
		return statusNoService
	}
	return failed(err)
}

func (p *platform) connect(ctx context.Context) error {
	if p.conn != nil && p.conn.Connected() {
		return nil
	}
	conn, err := dialBus(p.lifetime, ctx)
	if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	err = errors.Join(
		conn.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, secretsName)),
		conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(secretsName), dbus.WithMatchInterface(serviceInterface)),
		conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(secretsName), dbus.WithMatchArg(0, collectionInterface)),
	)
	if err != nil {
		return errors.Join(err, conn.Close())
	}
	p.conn = conn
	go p.watch(signals)
	return nil
}

// watch ends when the connection does.
func (p *platform) watch(signals <-chan *dbus.Signal) {
	for signal := range signals {
		// Asking a service that has just left would have the bus start it again.
		left := signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && len(signal.Body) == 3 && signal.Body[2] == ""
		if !left {
			p.recheck()
		}
	}
}

// awaitAnswer leaves one question with a hanging service: its answer is the only
// sign of recovery that there is.
func (p *platform) awaitAnswer(conn *dbus.Conn) {
	if !p.awaiting.CompareAndSwap(false, true) {
		return
	}
	_, err := inspect(p.lifetime, conn)
	p.awaiting.Store(false)
	if err == nil {
		p.recheck()
	}
}

// prompt asks the service to unlock its collection, and waits until the user has
// answered or dismissed the prompt, or ctx ends.
func (p *platform) prompt(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.lifetime, cancel)()
	conn, err := dialBus(ctx, ctx)
	if err != nil {
		return err
	}
	collection, err := findCollection(ctx, conn)
	if err != nil {
		return err
	}
	var unlocked []dbus.ObjectPath
	var prompt dbus.ObjectPath
	err = conn.Object(secretsName, secretsPath).
		CallWithContext(ctx, serviceInterface+".Unlock", 0, []dbus.ObjectPath{collection}).Store(&unlocked, &prompt)
	if err != nil || prompt == noObject {
		return err
	}

	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	err = errors.Join(
		conn.AddMatchSignalContext(ctx, dbus.WithMatchObjectPath(prompt), dbus.WithMatchInterface(promptInterface)),
		conn.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, secretsName)),
	)
	if err != nil {
		return err
	}
	if err := conn.Object(secretsName, prompt).CallWithContext(ctx, promptInterface+".Prompt", 0, "").Err; err != nil {
		return err
	}
	for signal := range signals {
		if signal.Path == prompt || signal.Name == "org.freedesktop.DBus.NameOwnerChanged" {
			return nil
		}
	}
	return dbus.ErrClosed
}

func inspect(ctx context.Context, conn *dbus.Conn) (Status, error) {
	collection, err := findCollection(ctx, conn)
	if err != nil {
		return Status{}, err
	}
	if collection == noObject {
		return statusNoCollection, nil
	}
	var locked bool
	if err := readProperty(ctx, conn.Object(secretsName, collection), collectionInterface, "Locked", &locked); err != nil {
		return Status{}, err
	}
	if locked {
		return statusLocked, nil
	}
	return statusReady, nil
}

// findCollection picks the collection that go-keyring will use.
func findCollection(ctx context.Context, conn *dbus.Conn) (dbus.ObjectPath, error) {
	service := conn.Object(secretsName, secretsPath)
	var collections []dbus.ObjectPath
	if err := readProperty(ctx, service, serviceInterface, "Collections", &collections); err != nil {
		return "", err
	}
	if slices.Contains(collections, loginCollection) {
		return loginCollection, nil
	}
	var collection dbus.ObjectPath
	err := service.CallWithContext(ctx, serviceInterface+".ReadAlias", 0, "default").Store(&collection)
	return collection, err
}

func readProperty(ctx context.Context, object dbus.BusObject, owner, name string, into any) error {
	return object.CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, owner, name).Store(into)
}
