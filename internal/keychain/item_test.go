package keychain

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

var errCrashed = errors.New("crashed")

// crashingStore is as strict as macOS, and stops changing after a number of changes.
type crashingStore struct {
	items       map[string]string
	changesLeft int
}

func (s *crashingStore) get(account string) (string, error) {
	if text, ok := s.items[account]; ok {
		return text, nil
	}
	return "", ErrNotFound
}

func (s *crashingStore) set(account, text string) error {
	command := fmt.Sprintf("add-generic-password -U -s '%s' -a '%s' -w 'go-keyring-base64:%s'\n",
		Service, account, base64.StdEncoding.EncodeToString([]byte(text)))
	if len(command) > 4095 || !utf8.ValidString(text) {
		return errors.New("too long, or not text")
	}
	return s.change(func() { s.items[account] = text })
}

func (s *crashingStore) delete(account string) error {
	if _, err := s.get(account); err != nil {
		return err
	}
	return s.change(func() { delete(s.items, account) })
}

func (s *crashingStore) change(apply func()) error {
	if s.changesLeft == 0 {
		return errCrashed
	}
	s.changesLeft--
	apply()
	return nil
}

func TestCrashAtAnyStepLosesNothingAndLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	// The empty value stands for no key: writing it is a removal.
	values := []string{
		"", "short", indexPrefix + "a 2",
		strings.Repeat("x", partSize), strings.Repeat("y", partSize+1), strings.Repeat("€", 3*partSize),
	}
	for _, before := range values {
		for _, after := range values {
			for steps := 0; !finishesWithin(t, steps, before, after); steps++ {
				if steps > 100 {
					t.Fatalf("changing %.10q to %.10q never finishes", before, after)
				}
			}
		}
	}
}

func finishesWithin(t *testing.T, steps int, before, after string) bool {
	t.Helper()
	store := &crashingStore{items: map[string]string{}, changesLeft: math.MaxInt}
	key := item{store: store, account: strings.Repeat("0", 36) + "/" + strings.Repeat("1", 36)}
	put := func(value string) error {
		if value == "" {
			return key.remove()
		}
		return key.write(value)
	}
	if err := put(before); err != nil {
		t.Fatal(err)
	}

	store.changesLeft = steps
	err := put(after)
	if err != nil && !errors.Is(err, errCrashed) {
		t.Fatal(err)
	}
	finished := err == nil
	if got, _ := key.read(); got != after && (finished || got != before) {
		t.Errorf("%d steps from %.10q to %.10q left %.10q (%d bytes)", steps, before, after, got, len(got))
	}
	if finished && after == "short" && len(store.items) != 1 {
		t.Errorf("replacing %.10q kept %d items", before, len(store.items))
	}

	store.changesLeft = math.MaxInt
	if err := key.remove(); err != nil || len(store.items) != 0 {
		t.Errorf("%d steps from %.10q to %.10q: remove = %v, and left %d items", steps, before, after, err, len(store.items))
	}
	return finished
}
