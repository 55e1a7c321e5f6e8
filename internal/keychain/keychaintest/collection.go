//go:build linux

package keychaintest

import "github.com/godbus/dbus/v5"

const (
	secretsName      = "org.freedesktop.secrets"
	secretsPath      = "/org/freedesktop/secrets"
	serviceInterface = "org.freedesktop.Secret.Service"

	loginCollection dbus.ObjectPath = secretsPath + "/collection/login"
)

// Item is one entry of the keyring.
type Item struct {
	Service string
	Account string
	Secret  string
}

// wireSecret is the Secret structure of the Secret Service specification.
type wireSecret struct {
	Session     dbus.ObjectPath
	Parameters  []byte
	Value       []byte
	ContentType string
}

// Lock locks the keyring.
func (s *Service) Lock() {
	s.tb.Helper()
	s.must(s.service().Call(serviceInterface+".Lock", 0, []dbus.ObjectPath{loginCollection}).Err)
}

// Unlock unlocks the keyring, as a user would from another program.
func (s *Service) Unlock() {
	s.tb.Helper()
	// GNOME Keyring's own interface is the only way to unlock without a prompt.
	const method = "org.gnome.keyring.InternalUnsupportedGuiltRiddenInterface.UnlockWithMasterPassword"
	master := wireSecret{Session: s.openSession(), Value: []byte(password), ContentType: "text/plain"}
	s.must(s.service().Call(method, 0, loginCollection, master).Err)
}

// Items lists everything in the keyring, which must be unlocked, in no particular order.
func (s *Service) Items() []Item {
	s.tb.Helper()
	var paths []dbus.ObjectPath
	s.must(s.conn.Object(secretsName, loginCollection).
		Call("org.freedesktop.Secret.Collection.SearchItems", 0, map[string]string{}).Store(&paths))
	session := s.openSession()
	items := make([]Item, 0, len(paths))
	for _, path := range paths {
		object := s.conn.Object(secretsName, path)
		var attributes map[string]string
		s.must(object.StoreProperty("org.freedesktop.Secret.Item.Attributes", &attributes))
		var stored wireSecret
		s.must(object.Call("org.freedesktop.Secret.Item.GetSecret", 0, session).Store(&stored))
		items = append(items, Item{Service: attributes["service"], Account: attributes["username"], Secret: string(stored.Value)})
	}
	return items
}

func (s *Service) service() dbus.BusObject { return s.conn.Object(secretsName, secretsPath) }

func (s *Service) openSession() dbus.ObjectPath {
	s.tb.Helper()
	var output dbus.Variant
	var session dbus.ObjectPath
	s.must(s.service().Call(serviceInterface+".OpenSession", 0, "plain", dbus.MakeVariant("")).Store(&output, &session))
	return session
}
