package desktop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	notifyPatience    = 5 * time.Second
)

var markupEscaping = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Notifier shows notifications through the session bus. It connects when it is first needed, and
// never starts a bus. The toolkit's own would, and passes text on as markup.
type Notifier struct {
	// Clicked is as in Setup.
	Clicked func(page, token string)

	mu   sync.Mutex
	conn *dbus.Conn
	// shown holds the page of each notification that is still there.
	shown map[uint32]string
}

// Notify returns once the desktop has taken the notification.
func (n *Notifier) Notify(notification Notification) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), notifyPatience)
	defer cancel()
	if err := n.connect(ctx); err != nil {
		return err
	}
	server := n.conn.Object(notifications, notificationsPath)
	var capabilities []string
	if err := server.CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	// A title is never markup.
	if slices.Contains(capabilities, "body-markup") {
		notification.Body = markupEscaping.Replace(notification.Body)
	}
	var actions []string
	if slices.Contains(capabilities, "actions") {
		actions = []string{"default", "Open"}
	}
	const replacesNone, usualTimeout = uint32(0), int32(-1)
	var id uint32
	err := server.CallWithContext(ctx, notifications+".Notify", 0, Name, replacesNone, programName, notification.Title, notification.Body,
		actions, map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(programName)}, usualTimeout).Store(&id)
	if err == nil {
		n.shown[id] = notification.Page
	}
	return err
}

// Close takes back the notifications that are still there, since a click would now lead nowhere.
func (n *Notifier) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.conn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for id := range n.shown {
		n.conn.Object(notifications, notificationsPath).CallWithContext(ctx, notifications+".CloseNotification", 0, id)
	}
	_ = n.conn.Close() // Nothing is left to send.
}

func (n *Notifier) connect(ctx context.Context) error {
	if n.conn != nil && n.conn.Connected() {
		return nil
	}
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err == nil {
		err = conn.AddMatchSignal(dbus.WithMatchSender(notifications), dbus.WithMatchInterface(notifications))
	}
	if err != nil {
		return errors.Join(err, conn.Close())
	}
	signals := make(chan *dbus.Signal)
	conn.Signal(signals)
	n.conn, n.shown = conn, map[uint32]string{}
	go n.listen(signals)
	return nil
}

// listen ends with the connection.
func (n *Notifier) listen(signals <-chan *dbus.Signal) {
	var token string
	for signal := range signals {
		if len(signal.Body) < 2 {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		n.mu.Lock()
		page, ours := n.shown[id]
		if signal.Name == notifications+".NotificationClosed" {
			delete(n.shown, id)
		}
		n.mu.Unlock()
		switch {
		case ours && signal.Name == notifications+".ActivationToken":
			token, _ = signal.Body[1].(string)
		case ours && signal.Name == notifications+".ActionInvoked":
			n.Clicked(page, token)
			token = ""
		}
	}
}
