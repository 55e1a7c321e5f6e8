package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/backup"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// restorePoll spaces out the questions to an app that has not begun its restore yet.
const restorePoll = 100 * time.Millisecond

func backupCommand(o *options) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Save the database, attachments and instructions, but no keys, to a zip archive",
		Args:  oneFile("the file to write"),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := o.dataFolder()
			if err != nil {
				return err
			}
			file, err := backupTarget(dir, args[0], force)
			if err != nil {
				return err
			}
			contents, err := backup.Write(cmd.Context(), dir, Version, file)
			if err != nil {
				return err
			}
			cmd.Printf("Saved %s to %s.\n", summarize(contents), file)
			if contents.MissingFiles > 0 {
				cmd.PrintErrf("The data folder had already lost the files of %s.\n", text.Count(contents.MissingFiles, "attachment", "attachments"))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&force, "force", false, "replace FILE if it exists")
	return command
}

func restoreCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Replace all data with a backup's, and keep what it replaces",
		Args:  oneFile("the backup to restore"),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, dirErr := o.dataFolder()
			file, err := filepath.Abs(args[0])
			if err := cmp.Or(dirErr, err); err != nil {
				return err
			}
			var done backup.Restore
			if holder, held := dir.Holder(); held && holder.URL != "" {
				done, err = restoreThrough(cmd.Context(), holder.URL, file)
			} else {
				done, err = instance.Restore(cmd.Context(), instance.Config{DataDir: string(dir), Version: Version}, file)
			}
			if err != nil {
				return err
			}
			cmd.Printf("Restored %s, as of %s.\n", summarize(done.Backup), done.Backup.CreatedAt.Time().Local().Format("2 January 2006 at 15:04"))
			if done.Kept != "" {
				cmd.Printf("What it replaced is kept in %s.\n", done.Kept)
			}
			return nil
		},
	}
}

func oneFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("name %s: %s FILE", what, cmd.CommandPath())
		}
		return nil
	}
}

func (o *options) dataFolder() (datadir.Dir, error) {
	if o.dataDir == "" {
		folder, err := datadir.Default()
		return datadir.Dir(folder), err
	}
	folder, err := filepath.Abs(o.dataDir)
	return datadir.Dir(folder), err
}

// backupTarget takes a folder to mean a new file inside it.
func backupTarget(dir datadir.Dir, given string, force bool) (string, error) {
	file, err := filepath.Abs(given)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(file)
	switch {
	case err != nil && strings.HasSuffix(given, "/"), err == nil && info.IsDir():
		return filepath.Join(file, "paperclip-"+time.Now().Format("20060102-150405")+".zip"), err
	case err != nil:
		if _, err := os.Stat(filepath.Dir(file)); err != nil {
			return "", fault.New(fault.NotFound, "There is no folder %s to save the backup in.", filepath.Dir(file))
		}
	case !info.Mode().IsRegular() || slices.ContainsFunc(dir.DatabaseFiles(), func(own string) bool {
		ownInfo, err := os.Stat(own)
		return err == nil && os.SameFile(info, ownInfo)
	}):
		return "", fault.New(fault.Refused, "A backup cannot take the place of %s. Choose another name.", file)
	case !force:
		return "", fault.New(fault.Conflict, "%s exists already. Choose another name, or replace it with --force.", file)
	}
	return file, nil
}

func summarize(contents backup.Contents) string {
	return text.Count(len(contents.Companies), "company", "companies") + " with " + text.Count(contents.Tasks, "task", "tasks")
}

// restoreThrough has a running app do the restore, and waits until it is back.
func restoreThrough(ctx context.Context, origin, file string) (backup.Restore, error) {
	var started struct{ ID string }
	if err := askAboutRestore(ctx, http.MethodPost, origin, map[string]string{"path": file}, &started); err != nil {
		return backup.Restore{}, err
	}
	for {
		var state struct{ Last backup.Restore }
		err := askAboutRestore(ctx, http.MethodGet, origin, nil, &state)
		switch {
		case errors.Is(err, syscall.ECONNREFUSED):
			return state.Last, fault.New(fault.Unavailable, "The app quit during the restore. Its next start has either the backup's data or the earlier data, whole.")
		case ctx.Err() != nil, fault.KindOf(err) != fault.Internal:
			return state.Last, cmp.Or(err, ctx.Err())
		case state.Last.ID == started.ID && state.Last.Error != "":
			return state.Last, fault.New(fault.Unavailable, "Nothing was restored. %s", state.Last.Error)
		case state.Last.ID == started.ID:
			return state.Last, nil
		}
		time.Sleep(restorePoll)
	}
}

func askAboutRestore(ctx context.Context, method, origin string, body, reply any) error {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, origin+"/api/instance/restore", &content)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusBadRequest {
		return json.NewDecoder(response.Body).Decode(reply)
	}
	var refusal struct{ Error string }
	_ = json.NewDecoder(response.Body).Decode(&refusal) // The status then stands in.
	return fault.New(fault.Refused, "%s", cmp.Or(refusal.Error, response.Status))
}

// withRestoreCommand adds, to a failure that offers a backup, the command that restores it.
func withRestoreCommand(dataDir string, err error) error {
	failure, ok := errors.AsType[*instance.Failure](err)
	if !ok || failure.Backup == nil {
		return err
	}
	return fmt.Errorf("%w\n\n    %s", err, failure.RestoreCommand(dataDir))
}
