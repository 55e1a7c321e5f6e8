package app_test

import (
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func TestASecondProcessAndAnOlderBuildAreRefused(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	_, err := instance.Start(t.Context(), w.config())
	for _, part := range []string{w.dataDir, w.origin, strconv.Itoa(os.Getpid())} {
		contains(t, fmt.Sprint(err), part)
	}
	info, err := os.Stat(w.dataDir)
	check(t, err)
	equal(t, info.Mode().Perm(), 0o700)
	w.stop()

	data, err := store.Open(t.Context(), filepath.Join(w.dataDir, "paperclip.db"))
	check(t, err)
	check(t, data.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)")
		return err
	}))
	check(t, data.Close())
	_, err = instance.Start(t.Context(), w.config())
	contains(t, fmt.Sprint(err), "written by a newer Paperclip Desktop")
}

func TestATakenPortIsSkippedUnlessItWasAskedFor(t *testing.T) {
	t.Parallel()
	first := startApp(t)
	config := newWorld(t).config()
	config.Port = int(netip.MustParseAddrPort(strings.TrimPrefix(first.origin, "http://")).Port())
	_, err := instance.Start(t.Context(), config)
	contains(t, fmt.Sprint(err), fmt.Sprintf("Port %d is in use", config.Port))

	config.NextFreePort = true
	second, err := instance.Start(t.Context(), config)
	check(t, err)
	defer second.Close()
	has(t, client{t: t, origin: second.URL}.get("/companies"), object{"#": 0})
}

func TestASharedFolderIsNotTakenAsTheDataFolder(t *testing.T) {
	t.Parallel()
	config := newWorld(t).config()
	config.DataDir = t.TempDir()
	check(t, os.Chmod(config.DataDir, fs.ModeSticky|0o777))
	_, err := instance.Start(t.Context(), config)
	contains(t, fmt.Sprint(err), "shared with other users")
}
