package window_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const accessible = "org.a11y.atspi.Accessible"

// Values of AT-SPI's Role enumeration.
const (
	roleMenuItem uint32 = 35
	roleButton   uint32 = 43
	roleToggle   uint32 = 62
	roleEntry    uint32 = 79
	roleLink     uint32 = 88
)

// reference is how AT-SPI names an element.
type reference struct {
	Owner string
	Path  dbus.ObjectPath
}

// reader sees the desktop as a screen reader does.
type reader struct {
	*desktop
	conn *dbus.Conn
}

func (d *desktop) startReader() reader {
	d.t.Helper()
	conn, err := dbus.Connect(d.bus)
	d.must(err)
	d.t.Cleanup(func() { _ = conn.Close() })
	r := reader{d, conn}
	// A program that starts before the registry never joins it.
	d.eventually("the accessibility registry", func() bool { return r.call(root(), accessible+".GetChildren").Err == nil })
	return r
}

func root() reference { return reference{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"} }

// await returns the element with a role and an accessible name, once there is one.
func (r reader) await(role uint32, name string) reference {
	r.t.Helper()
	return r.awaitMatch(fmt.Sprintf("an element named %q", name), func(element reference) bool {
		var hasRole uint32
		var hasName string
		return r.call(element, accessible+".GetRole").Store(&hasRole) == nil && hasRole == role &&
			r.property(element, "Name", &hasName) == nil && hasName == name
	})
}

// awaitWords waits until some text on the screen has words in it.
func (r reader) awaitWords(words string) {
	r.t.Helper()
	r.awaitMatch(fmt.Sprintf("the words %q", words), func(element reference) bool {
		var interfaces []string
		var text string
		return r.call(element, accessible+".GetInterfaces").Store(&interfaces) == nil && slices.Contains(interfaces, "org.a11y.atspi.Text") &&
			r.call(element, "org.a11y.atspi.Text.GetText", int32(0), int32(-1)).Store(&text) == nil && strings.Contains(text, words)
	})
}

func (r reader) awaitMatch(what string, matches func(reference) bool) (found reference) {
	r.t.Helper()
	r.eventually(what, func() (ok bool) {
		found, ok = r.find(root(), matches)
		return ok
	})
	return found
}

// find takes an element that does not answer for one that has just been removed.
func (r reader) find(element reference, matches func(reference) bool) (reference, bool) {
	if matches(element) {
		return element, true
	}
	// GetChildren stops at the edge of the web view, whose page is in another process.
	var count int32
	if r.property(element, "ChildCount", &count) != nil {
		return reference{}, false
	}
	for index := range count {
		var child reference
		if r.call(element, accessible+".GetChildAtIndex", index).Store(&child) != nil {
			continue
		}
		if found, ok := r.find(child, matches); ok {
			return found, true
		}
	}
	return reference{}, false
}

func (r reader) property(element reference, name string, into any) error {
	return r.call(element, "org.freedesktop.DBus.Properties.Get", accessible, name).Store(into)
}

func (r reader) typeInto(field reference, text string) {
	r.t.Helper()
	r.must(r.call(field, "org.a11y.atspi.Component.GrabFocus").Err)
	r.run("xdotool", "type", "--", text)
	r.awaitText(field, text)
}

func (r reader) awaitText(field reference, text string) {
	r.t.Helper()
	r.eventually(fmt.Sprintf("the field to hold %q", text), func() bool {
		var held string
		return r.call(field, "org.a11y.atspi.Text.GetText", int32(0), int32(-1)).Store(&held) == nil && held == text
	})
}

func (r reader) press(button reference) {
	r.t.Helper()
	r.must(r.call(button, "org.a11y.atspi.Action.DoAction", int32(0)).Err)
}

// click is press by the keyboard, for what a page may do only at a person's own gesture.
func (r reader) click(button reference) {
	r.t.Helper()
	r.must(r.call(button, "org.a11y.atspi.Component.GrabFocus").Err)
	r.run("xdotool", "key", "space")
}

func (r reader) call(element reference, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(r.t.Context(), 10*time.Second)
	defer cancel()
	return r.conn.Object(element.Owner, element.Path).CallWithContext(ctx, method, 0, args...)
}
