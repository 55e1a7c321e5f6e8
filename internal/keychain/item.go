package keychain

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/zalando/go-keyring"
)

const (
	// partSize fits, as base64 and with the item's names, in the 4,095-byte command
	// that macOS accepts. Every platform splits alike, so every platform tests it.
	partSize = 2048

	indexPrefix = "paperclip-desktop-parts "
	indexFormat = indexPrefix + "%s %d"
)

// A long value alternates between two sets of parts, so that the old value stays
// whole until the index points at the new one.
const (
	firstSet  = "a"
	secondSet = "b"
)

// store is the keychain's flat map from account name to text.
type store interface {
	get(account string) (string, error)
	set(account, text string) error
	delete(account string) error
}

// item is one key. Its account holds the value itself or, for a long one, an index
// of numbered parts. Parts are written upwards and removed downwards, so whatever a
// crash leaves has no holes and can be found by counting.
type item struct {
	store   store
	account string
}

func (it item) read() (string, error) {
	text, err := it.store.get(it.account)
	if err != nil {
		return "", err
	}
	set, count, split := parseIndex(text)
	if !split {
		return text, nil
	}
	var value strings.Builder
	for number := range count {
		part, err := it.store.get(it.part(set, number))
		if err != nil {
			return "", err
		}
		value.WriteString(part)
	}
	return value.String(), nil
}

func (it item) write(value string) error {
	previous, err := it.store.get(it.account)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	used, _, wasSplit := parseIndex(previous)

	if len(value) > partSize || strings.HasPrefix(value, indexPrefix) {
		free := firstSet
		if used == firstSet {
			free = secondSet
		}
		if value, err = it.writeParts(free, value); err != nil {
			return err
		}
	}
	if err := it.store.set(it.account, value); err != nil {
		return err
	}
	if wasSplit {
		return it.removeParts(used)
	}
	return nil
}

func (it item) remove() error {
	if err := it.store.delete(it.account); err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if err := it.removeParts(firstSet); err != nil {
		return err
	}
	return it.removeParts(secondSet)
}

func (it item) writeParts(set, value string) (index string, err error) {
	if err := it.removeParts(set); err != nil {
		return "", err
	}
	count := 0
	for ; value != ""; count++ {
		// Some keychains store text only, so a part ends between characters.
		end := min(len(value), partSize)
		for end < len(value) && end > partSize-utf8.UTFMax && !utf8.RuneStart(value[end]) {
			end--
		}
		if err := it.store.set(it.part(set, count), value[:end]); err != nil {
			return "", err
		}
		value = value[end:]
	}
	return fmt.Sprintf(indexFormat, set, count), nil
}

func (it item) removeParts(set string) error {
	count := 0
	for ; ; count++ {
		_, err := it.store.get(it.part(set, count))
		if errors.Is(err, ErrNotFound) {
			break
		}
		if err != nil {
			return err
		}
	}
	for number := count - 1; number >= 0; number-- {
		if err := it.store.delete(it.part(set, number)); err != nil {
			return err
		}
	}
	return nil
}

func (it item) part(set string, number int) string {
	return fmt.Sprintf("%s#%s%d", it.account, set, number)
}

func parseIndex(text string) (set string, count int, ok bool) {
	_, err := fmt.Sscanf(text, indexFormat, &set, &count)
	return set, count, err == nil && strings.HasPrefix(text, indexPrefix)
}

// osStore is the operating system's keychain.
type osStore struct{}

func (osStore) get(account string) (string, error) {
	text, err := keyring.Get(Service, account)
	return text, translate(err)
}

func (osStore) set(account, text string) error { return keyring.Set(Service, account, text) }

func (osStore) delete(account string) error { return translate(keyring.Delete(Service, account)) }

func translate(err error) error {
	if errors.Is(err, keyring.ErrNotFound) {
		return ErrNotFound
	}
	return err
}
