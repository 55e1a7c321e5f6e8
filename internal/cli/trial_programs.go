package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// programCheckEvery paces the one wait that has no event: nothing announces a program that the
// user installs, and before the trial has a company there is no socket to listen on.
const programCheckEvery = 500 * time.Millisecond

// providePrograms returns once the instance has every agent program that the story runs.
func (t *trialRun) providePrograms(ctx context.Context, client *trial.Client) error {
	if t.stage != nil && t.stage.IsRemote() {
		return nil
	}
	programs, err := client.Programs(ctx)
	if err != nil {
		return err
	}
	for _, program := range programs.List {
		switch {
		case !trial.Runner(t.runner).Needs(program):
		case program.Problem != "":
			err = errors.New(printable(program.Problem))
		case program.Path != "":
		case programs.NPM:
			err = t.installProgram(ctx, client, program)
		default:
			t.cmd.Printf("%s is not installed, and there is no npm to install it with. In another terminal, run:\n\n    %s\n\n"+
				"%s has the details. Waiting for it to appear; Ctrl-C gives up.\n", program.Name, program.Instructions, program.GuideURL)
			err = t.awaitProgram(ctx, client, program, func(install.Status) error { return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trialRun) installProgram(ctx context.Context, client *trial.Client, program trial.Program) error {
	place := "for this trial only"
	if t.url != "" {
		place = "into the instance's data folder"
	}
	if !t.install {
		agreed, err := confirm(ctx, fmt.Sprintf("%s is not installed. Install %s with npm, %s?", program.Name, program.Version, place))
		if err != nil && !errors.Is(err, errNoTerminal) {
			return err
		}
		if !agreed {
			return fmt.Errorf("the trial needs %s: add --install, or install it yourself with `%s`", program.Name, program.Instructions)
		}
	}
	t.cmd.Printf("Installing %s %s, %s.\n", program.Name, program.Version, place)
	if err := client.Install(ctx, program); err != nil {
		return err
	}
	var shown string
	return t.awaitProgram(ctx, client, program, func(status install.Status) error {
		if status.Phase == install.Failed {
			return fmt.Errorf("%s was not installed: %s", program.Name, printable(status.Message))
		}
		const stride = 10
		percent := 100 * status.Bytes / max(status.TotalBytes, 1) / stride * stride
		if line := fmt.Sprintf("  %3d%% %s", percent, status.Message); line != shown && status.Phase == install.Installing {
			shown = line
			t.cmd.Println(line)
		}
		return nil
	})
}

// awaitProgram calls meanwhile for as long as the program is missing.
func (t *trialRun) awaitProgram(ctx context.Context, client *trial.Client, program trial.Program, meanwhile func(install.Status) error) error {
	ticker := time.NewTicker(programCheckEvery)
	defer ticker.Stop()
	for {
		programs, err := client.Programs(ctx)
		if err != nil {
			return err
		}
		index := slices.IndexFunc(programs.List, func(one trial.Program) bool { return one.AdapterType == program.AdapterType })
		if index < 0 {
			return fmt.Errorf("the instance no longer knows %s", program.Name)
		}
		if path := programs.List[index].Path; path != "" {
			t.cmd.Printf("%s is at %s.\n", program.Name, path)
			return nil
		}
		if err := meanwhile(programs.List[index].Install); err != nil {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
