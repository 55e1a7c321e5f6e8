//go:build cgo

package store

import (
	"errors"
	"strings"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

func causeOf(err error) cause {
	failed, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case !ok:
		return other
	case failed.Code == sqlite3.ErrFull, failed.SystemErrno == syscall.ENOSPC, failed.SystemErrno == syscall.EDQUOT:
		return full
	case failed.Code == sqlite3.ErrReadonly, failed.SystemErrno == syscall.EROFS, failed.SystemErrno == syscall.EACCES:
		return readOnly
	case failed.Code == sqlite3.ErrCorrupt, failed.Code == sqlite3.ErrNotADB:
		return damage
	case strings.Contains(failed.Error(), "unsupported file format"): // A damaged header has no code of its own.
		return damage
	}
	return other
}
