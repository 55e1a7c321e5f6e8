package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
)

// testDriveMarker is the file by which a test drive knows a folder as its own.
const testDriveMarker = "test-drive"

func testDriveCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "test-drive",
		Short: "Serve a disposable instance that leaves your real data and keys alone",
		Long: "Serve a disposable instance that leaves your real data and keys alone.\n\n" +
			"With --data-dir it keeps its history and accounts there. Without, it leaves nothing.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return testDrive(cmd, o) },
	}
}

func testDrive(cmd *cobra.Command, o *options) error {
	config, err := o.sideConfig(cmd)
	if err != nil {
		return err
	}
	drive := func(config instance.Config, fate string) error {
		return withInstance(cmd, o, config, func(app *instance.Instance) error {
			cmd.Println("This is a test drive. " + fate + " Press Ctrl-C to end it.")
			return browse(cmd, o, app.URL)
		})
	}
	if o.dataDir != "" {
		if err := claimForTestDrive(o.dataDir); err != nil {
			return err
		}
		return drive(config, "Its history and accounts are kept for the next one in "+o.dataDir+".")
	}
	if cmd.Flags().Changed("keychain") && !config.MemoryKeychain {
		return errors.New("a test drive keeps keys in the keychain only with --data-dir, since without it nothing may be left")
	}
	return disposably(config, func(config instance.Config) error { return drive(config, "Nothing of it is kept.") })
}

// disposably gives use a temporary data folder and the memory keychain, and leaves nothing.
func disposably(config instance.Config, use func(instance.Config) error) (err error) {
	config.MemoryKeychain = true
	if config.DataDir, err = os.MkdirTemp("", "paperclip-disposable-"); err != nil {
		return fmt.Errorf("create a temporary data folder: %w", err)
	}
	defer func() { err = errors.Join(err, removeTree(config.DataDir)) }()
	return use(config)
}

// removeTree also removes the read-only folders that agents' tools leave, as Go's module cache does.
func removeTree(root string) error {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports whatever this could not mend.
		}
		return nil
	})
	return os.RemoveAll(root)
}

// claimForTestDrive refuses a folder whose instance, and so whose keychain items, are not a test drive's.
func claimForTestDrive(folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	// With no home folder there is no real data to protect.
	if realData, err := datadir.Default(); err == nil {
		if inside, err := filepath.Rel(resolve(realData), resolve(folder)); err == nil && filepath.IsLocal(inside) {
			return fmt.Errorf("a test drive stays out of your real data folder, %s: give --data-dir another folder", realData)
		}
	}
	marker := filepath.Join(folder, testDriveMarker)
	if info, err := os.Stat(marker); err == nil && info.Mode().IsRegular() {
		return nil
	}
	if _, err := os.Stat(datadir.Dir(folder).Database()); err == nil {
		return fmt.Errorf("%s holds an instance that test-drive did not create: give --data-dir another folder", folder)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	return os.WriteFile(marker, []byte("This data folder was created by Paperclip Desktop's test-drive command.\n"), 0o600)
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
