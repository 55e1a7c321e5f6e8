package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/doctor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
)

// longestExamination is past the doctor's own limits, and is met only if the disk itself hangs.
const longestExamination = 90 * time.Second

func doctorCommand(o *options) *cobra.Command {
	var (
		asJSON bool
		bundle string
	)
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check this computer and your data, and say how to fix what is wrong",
		Long: "Check this computer and your data, and say how to fix what is wrong.\n\n" +
			"Give it the flags that you start the app with. It changes nothing, and the app may be running.\n" +
			"The exit status is 1 if a check failed.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := o.config(cmd)
			// A missing supervisor is a finding. Any other error is in the flags.
			if err != nil && fault.KindOf(err) != fault.Unavailable {
				return err
			}
			found, err := examine(cmd.Context(), config, cmd.Flags().Changed("bundle"))
			if err != nil {
				return err
			}
			if err := printReport(cmd, found.Report, asJSON); err != nil {
				return err
			}
			if found.Content != nil {
				file, err := saveBundle(found, bundle)
				if err != nil {
					return err
				}
				cmd.PrintErrln("The support bundle is in", file)
			}
			if !found.Report.Healthy {
				return errors.New("a check failed")
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	command.Flags().StringVar(&bundle, "bundle", "", "also save a redacted support bundle at `path`: a new file, or a folder to put it in")
	return command
}

// examine fills in only the report unless withBundle is set.
func examine(ctx context.Context, config instance.Config, withBundle bool) (doctor.Bundle, error) {
	var found doctor.Bundle
	done := make(chan error, 1)
	go func() {
		done <- instance.Examine(ctx, config, func(d *doctor.Doctor) (err error) {
			if withBundle {
				found, err = d.Bundle(ctx, actor.Board())
			} else {
				found.Report, err = d.Examine(ctx, actor.Board())
			}
			return err
		})
	}()
	select {
	case err := <-done:
		return found, err
	case <-time.After(longestExamination):
		return doctor.Bundle{}, fmt.Errorf("the data folder %s does not answer: see that its disk is still connected", config.DataDir)
	}
}

func printReport(cmd *cobra.Command, report doctor.Report, asJSON bool) error {
	if !asJSON {
		cmd.Println(report)
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// saveBundle replaces no file.
func saveBundle(bundle doctor.Bundle, path string) (string, error) {
	if info, err := os.Stat(cmp.Or(path, ".")); err == nil && info.IsDir() {
		path = filepath.Join(path, bundle.Name)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already: give --bundle another name", path)
	}
	if err != nil {
		return "", fmt.Errorf("save the support bundle: %w", err)
	}
	_, err = file.Write(bundle.Content)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("save the support bundle: %w", err), os.Remove(path))
	}
	return path, nil
}
