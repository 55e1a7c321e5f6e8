package keychain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// dialBus connects to the user's bus for as long as lifetime lasts, giving up when setup ends.
func dialBus(lifetime, setup context.Context) (*dbus.Conn, error) {
	address, err := busAddress()
	if err != nil {
		return nil, err
	}
	conn, err := dbus.Dial(address, dbus.WithContext(lifetime))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(setup, func() { _ = conn.Close() })()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// busAddress finds a bus that is already running. It exports what it finds, because
// go-keyring, given no address, launches a bus and a keyring that outlive the app.
func busAddress() (string, error) {
	if address := os.Getenv(busVariable); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return address, nil
	}
	runtimeDir := os.Getenv("XDG_RUNTIME_DIR")
	if runtimeDir == "" {
		runtimeDir = filepath.Join("/run/user", strconv.Itoa(os.Getuid()))
	}
	socket := filepath.Join(runtimeDir, "bus")
	if _, err := os.Stat(socket); err != nil {
		return "", err
	}
	address := "unix:path=" + dbus.EscapeBusAddressValue(socket)
	return address, os.Setenv(busVariable, address)
}

// interruptCalls fails go-keyring's calls in progress by closing the connection that
// they share. Its next call opens another.
func interruptCalls() {
	if conn, err := dbus.SessionBus(); err == nil {
		_ = conn.Close()
	}
}

func isNoService(err error) bool {
	reply, ok := errors.AsType[dbus.Error](err)
	return ok && (reply.Name == "org.freedesktop.DBus.Error.ServiceUnknown" ||
		reply.Name == "org.freedesktop.DBus.Error.NameHasNoOwner" ||
		strings.HasPrefix(reply.Name, "org.freedesktop.DBus.Error.Spawn."))
}
