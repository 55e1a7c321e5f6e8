package datadir

import (
	"crypto/sha256"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Identity differs once the folder has been copied to another computer, even to the same path.
func (d Dir) Identity() string {
	machine, _ := os.ReadFile("/etc/machine-id") // Where there is none, the inode alone nearly always tells.
	var folder unix.Stat_t
	_ = unix.Stat(string(d), &folder)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(machine, folder.Ino)))
}

// IsCopyOf tells a copy from a move, for a folder whose data was last opened at earlier: after a
// copy, there is still another database there.
func (d Dir) IsCopyOf(earlier Dir) bool {
	there, err := os.Stat(earlier.Database())
	if earlier == "" || err != nil {
		return false
	}
	here, err := os.Stat(d.Database())
	return err != nil || !os.SameFile(here, there)
}
