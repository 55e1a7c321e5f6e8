package store

import (
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// The codes of the faults that a database can have.
const (
	CodeDamaged = "database_damaged"
	CodeNewer   = "database_newer"
)

// cause is what lies behind one of SQLite's errors.
type cause int

const (
	other cause = iota
	full
	readOnly
	damage
)

// Damaged returns the fault for a database that cannot be trusted.
func Damaged(cause string) *fault.Error {
	return datadir.Trouble(fault.Unavailable, CodeDamaged, cause, "Restore a backup, in Settings or with the restore command. The damaged files are kept.")
}

// IsDamage reports whether err says that a database is damaged.
func IsDamage(err error) bool {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Code == CodeDamaged
	}
	return causeOf(err) == damage
}

// Explain is datadir.Explain that also knows SQLite's errors.
func Explain(folder string, err error) error {
	switch causeOf(err) {
	case full:
		return datadir.Full(folder)
	case readOnly:
		return datadir.ReadOnly(folder)
	case damage:
		return Damaged(fmt.Sprintf("The database in %s is damaged.", folder))
	default:
		return datadir.Explain(folder, err)
	}
}
