package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scratch"
	"github.com/paperclip-desktop/paperclip-desktop/internal/signin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

func (d *Doctor) programProbes(known records) []probe {
	var probes []probe
	for _, program := range registry.Programs() {
		users := 0
		for _, agent := range known.agents {
			if needs(agent, program) {
				users++
			}
		}
		if program.Optional && users == 0 {
			continue
		}
		probes = append(probes, probe{"program:" + program.AdapterType, program.Name, func(ctx context.Context) Check {
			return d.checkProgram(ctx, program, users)
		}})
	}
	// A relative path is found from each task's folder, so it cannot be judged here.
	own := slices.DeleteFunc(slices.Clone(known.agents), func(agent db.ListAgentProgramsRow) bool {
		command := agent.Command
		return command == "" || (strings.Contains(command, "/") && !filepath.IsAbs(command) && !strings.HasPrefix(command, "~/"))
	})
	if len(own) > 0 {
		probes = append(probes, probe{"commands", "Agents’ own commands", func(ctx context.Context) Check { return d.checkCommands(ctx, own) }})
	}
	return probes
}

func needs(agent db.ListAgentProgramsRow, program registry.Program) bool {
	var config adapter.Config
	_ = agent.AdapterConfig.Decode(&config) // It was checked when it was saved.
	at := slices.Index(registry.ProgramsOf(agent.AdapterType, config), program)
	return at > 0 || at == 0 && agent.Command == ""
}

// checkProgram fails only for a program that some agent needs.
func (d *Doctor) checkProgram(ctx context.Context, program registry.Program, users int) Check {
	install := "Install it from the App tab of Settings, or run:"
	path := d.Accounts.Programs.Locate(ctx, program)
	if path == "" && users == 0 {
		return skipped("Not installed, and no agent needs it.")
	}
	check := failed(fmt.Sprintf("Not installed, so %s cannot run.", text.Count(users, "agent", "agents")), install)
	if path != "" {
		if err := d.Accounts.Programs.CheckNode(ctx, program, path); err != nil {
			return failed(err.Error(), "Install a newer Node.js from nodejs.org, or with your package manager.")
		}
		version, err := d.versionOf(ctx, program, path)
		switch {
		case err != nil:
			check = failed(fmt.Sprintf("%s It is at %s.", text.Sentence(err.Error()), path), "Install it again:")
		case slices.Compare(numbers(version), numbers(program.Version)) < 0:
			check = warned(fmt.Sprintf("Version %s at %s is older than %s, which this app is written for.", version, path, program.Version), "Update it:")
		default:
			return passed("Version %s at %s.", version, path)
		}
	}
	if users == 0 {
		check.Status = Warned
	}
	check.Command = program.Instructions
	if d.Accounts.Programs.HasNPM(ctx) {
		check.Command = program.InstallCommand()
	}
	return check
}

func (d *Doctor) versionOf(ctx context.Context, program registry.Program, path string) (string, error) {
	// Even for this question a program may write to its folder, so it does not get the user's.
	folder, remove, err := scratch.Folder()
	if err != nil {
		return "", err
	}
	defer remove()
	if program.SignsIn == "" {
		return d.Accounts.Programs.Version(ctx, program.Name, path, folder)
	}
	variables := programs.Entries(d.Accounts.Programs.Variables(ctx, path))
	return signin.Program{Provider: program.SignsIn, Path: path, Env: variables, ConfigDir: folder}.Version(ctx)
}

func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part) // Both versions are digits and dots.
		parts = append(parts, number)
	}
	return parts
}

// checkCommands looks for the commands and runs none, since they could do anything.
func (d *Doctor) checkCommands(ctx context.Context, agents []db.ListAgentProgramsRow) Check {
	const mostNamed = 5
	var missing []string
	for _, agent := range agents {
		if _, err := d.Accounts.Programs.Find(ctx, agent.Command, ""); err != nil {
			missing = append(missing, fmt.Sprintf("“%s” for “%s”", text.Clip(agent.Command, 200), agent.Name))
		}
	}
	if len(missing) == 0 {
		return passed("Found for %s.", text.Count(len(agents), "agent", "agents"))
	}
	if len(missing) > mostNamed {
		missing = append(missing[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(missing)-mostNamed))
	}
	return failed("Not found, or not executable: "+strings.Join(missing, ", ")+".", "Install the program, or correct the command in the agent’s settings.")
}

func (d *Doctor) checkSupervisor(ctx context.Context) Check {
	path := d.Supervisor
	if path == "" {
		var err error
		if path, err = local.FindSupervisor(); err != nil {
			const fix = "Keep it in the same folder as the app, or reinstall the app."
			return (&Refusal{Cause: strings.TrimSuffix(err.Error(), " "+fix), Step: fix}).check()
		}
	}
	// Given any argument, the supervisor starts nothing and says so.
	_, said, _ := tether.Command{Path: path, Args: []string{"--help"}, Dir: "/"}.Output(ctx)
	if !strings.HasPrefix(said, runnerd.Program+" takes no arguments") {
		return failed(fmt.Sprintf("%s does not run, so no agent can.", path), "Reinstall the app.")
	}
	return passed("%s runs.", path)
}

func checkProfiles(context.Context) Check {
	var places []string
	for _, key := range hostenv.ProfileKeys() {
		places = append(places, fmt.Sprintf("%s (%s, line %d)", key.Name, key.File, key.Line))
	}
	if len(places) == 0 {
		return passed("It sets no provider’s key.")
	}
	return warned("It sets "+strings.Join(places, ", ")+". An agent’s shell reads the profile, and so can get the key.",
		"Remove the key from the profile, and connect it as an account in the app.")
}
