package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial/evidence"
)

const (
	defaultCapDollars = 5
	largestCapDollars = 1000
)

var managers = map[string][]provider.ID{"claude": {provider.Anthropic}, "codex": {provider.OpenAI}, "both": provider.All()}

// trialRun is one use of the trial command.
type trialRun struct {
	cmd    *cobra.Command
	shared *options

	live, yes, install           bool
	url, output, manager, runner string
	capDollars                   float64
	environment                  string
	// stage is nil unless an environment was asked for.
	stage *trial.Stage
}

func trialCommand(o *options) *cobra.Command {
	t := &trialRun{shared: o}
	t.cmd = &cobra.Command{
		Use:   "trial",
		Short: "Play the story of agents hiring agents, and check each of its claims",
		Long: "Play the story of agents hiring agents, and check each of its claims.\n\n" +
			"By default it is simulated, free and offline. --data-dir names the folder whose accounts,\n" +
			"environments and agent programs a disposable instance may borrow; nothing is written there.",
		// Cobra's own refusal would repeat the argument, which may be a key.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("trial takes no arguments; with --live it asks for any key that it needs")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := t.run(cmd.Context())
			if errors.Is(err, context.Canceled) {
				return trial.ErrInterrupted
			}
			return err
		},
	}
	flags := t.cmd.Flags()
	flags.BoolVar(&t.live, "live", false, "use real models, which costs money")
	flags.StringVar(&t.url, "url", "", "play on the instance at this loopback `address` (default: a disposable one)")
	flags.StringVar(&t.output, "output", "", "`folder` for the evidence (default: a new one in the current folder)")
	flags.StringVar(&t.manager, "manager", "both", "who manages: `claude|codex|both`")
	flags.StringVar(&t.runner, "runner", string(trial.Legacy), "how agents reach the app, by its API or by typed tools: `legacy|native`")
	flags.StringVar(&t.environment, "environment", "", "run the agents in the environment with this `name`, or with \"sandbox\" in this computer's sandbox")
	flags.Float64Var(&t.capDollars, "cap", defaultCapDollars, "with --live, stop the whole trial once it has spent these `dollars`")
	flags.BoolVar(&t.yes, "yes", false, "with --live, agree to the cost without being asked")
	flags.BoolVar(&t.install, "install", false, "install a missing agent program without being asked")
	return t.cmd
}

func (t *trialRun) validate() error {
	given := t.cmd.Flags().Changed
	switch {
	case managers[t.manager] == nil:
		return fmt.Errorf("--manager must be claude, codex or both, not %q", t.manager)
	case t.runner != string(trial.Legacy) && t.runner != string(trial.Native):
		return fmt.Errorf("--runner must be legacy or native, not %q", t.runner)
	case given("environment") && t.environment == "":
		return errors.New(`--environment needs the name of an environment, or "sandbox"`)
	case given("cap") && !t.live:
		return errors.New("--cap goes with --live; a simulated trial costs nothing")
	case math.IsNaN(t.capDollars) || t.capDollars < 0.01 || t.capDollars > largestCapDollars:
		return fmt.Errorf("--cap must be from 0.01 to %d dollars", largestCapDollars)
	}
	for _, flag := range []string{"data-dir", "port", "keychain", "provider-url"} {
		if given("url") && given(flag) {
			return fmt.Errorf("--%s does not go with --url, whose instance has its own", flag)
		}
	}
	return nil
}

func (t *trialRun) run(ctx context.Context) error {
	if err := t.validate(); err != nil {
		return err
	}
	if t.cmd.Flags().Changed("url") {
		client, err := trial.Connect(ctx, t.url)
		if err != nil {
			return err
		}
		if err := t.introduce(ctx); err != nil {
			return err
		}
		t.cmd.Println("Playing at", client.Origin())
		return t.playOnStage(ctx, client, t.grantedFrom(client), trial.Loan{})
	}
	config, err := t.shared.sideConfig(t.cmd)
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(config.DataDir)
	if err != nil {
		return err
	}
	own := realData{datadir.Dir(folder)}
	if err := cmp.Or(own.lendPrograms(), t.introduce(ctx)); err != nil {
		return err
	}
	credentials := t.borrowedFrom(own, config)
	var loan trial.Loan
	if t.environment != "" {
		if loan, err = own.lendEnvironments(ctx, !config.MemoryKeychain); err != nil {
			t.cmd.Printf("Your environments cannot be read: %v\n", err)
		}
	}
	return disposably(config, func(config instance.Config) error {
		return withInstance(t.cmd, t.shared, config, func(app *instance.Instance) error {
			client, err := trial.Connect(ctx, app.URL)
			if err != nil {
				return err
			}
			return t.playOnStage(ctx, client, credentials, loan)
		})
	})
}

// introduce says what kind of trial this is, and asks before one that costs money.
func (t *trialRun) introduce(ctx context.Context) error {
	if !t.live {
		t.cmd.Println("This trial is simulated: the real agent programs run against a scripted model, free and offline.")
		return nil
	}
	where := "on this computer"
	if t.environment != "" {
		where = "in “" + printable(t.environment) + "”"
	}
	t.cmd.Printf("This trial is live and costs money: real models will work on your accounts, and run commands %s.\n"+
		"It stops once it has spent $%.2f. Calls that are already under way can take it a little over.\n", where, t.capDollars)
	if t.yes {
		return nil
	}
	agreed, err := confirm(ctx, "Go ahead?")
	switch {
	case errors.Is(err, errNoTerminal):
		return fmt.Errorf("%w: add --yes to agree to the cost", err)
	case err == nil && !agreed:
		return errors.New("the trial was not started, and nothing was spent")
	default:
		return err
	}
}

func (t *trialRun) play(ctx context.Context, client *trial.Client, source credentialSource) error {
	if err := t.providePrograms(ctx, client); err != nil {
		return err
	}
	credentials, keys := map[provider.ID]trial.Credential{}, []secret.Value{secret.New(trial.SampleKey)}
	found := evidence.Evidence{Simulated: !t.live, State: trial.Running, Version: Version}
	if t.live {
		for _, id := range provider.All() {
			credential, err := source(ctx, id)
			if err != nil {
				return err
			}
			credentials[id], keys = credential, append(keys, credential.Key)
		}
		found.CapUSD = math.Round(t.capDollars*100) / 100
	}
	found.StartedAt = time.Now()
	redactor := evidence.NewRedactor(keys...)
	folder, err := filepath.Abs(cmp.Or(t.output, "trial-"+found.StartedAt.Format("2006-01-02-150405")))
	// Writing at the start finds an unusable folder before anything is spent.
	if err == nil {
		err = evidence.Write(folder, found, redactor)
	}
	if err != nil {
		return fmt.Errorf("write the evidence (choose another folder with --output): %w", err)
	}

	failure := t.playStories(ctx, client, credentials, &found, redactor)
	found.FinishedAt = time.Now()
	switch {
	case failure == nil:
		found.State = trial.Passed
		t.cmd.Printf("\nThe %s trial passed.\n", t.kind())
	case errors.Is(failure, trial.ErrInterrupted) || errors.Is(failure, context.Canceled):
		found.State = trial.Cancelled
	default:
		found.State = trial.Failed
	}
	if failure != nil {
		found.Failure = redactor.String(failure.Error())
		failure = errors.New(printable(found.Failure))
		t.cmd.Println()
	}
	if t.live {
		t.cmd.Printf("It spent $%.2f of $%.2f.\n", found.SpentUSD, found.CapUSD)
	}
	if err := evidence.Write(folder, found, redactor); err != nil {
		return errors.Join(failure, fmt.Errorf("write the evidence: %w", err))
	}
	t.cmd.Printf("The evidence is in %s, with %s beside it.\n", filepath.Join(folder, evidence.PageFile), evidence.JSONFile)
	return failure
}

// playStories adds each telling to found, and stops at the first that does not pass.
func (t *trialRun) playStories(ctx context.Context, client *trial.Client, credentials map[provider.ID]trial.Credential, found *evidence.Evidence, redactor evidence.Redactor) error {
	for _, manager := range managers[t.manager] {
		narrator := narrator{out: t.cmd.OutOrStdout(), redactor: redactor, kind: t.kind(), told: map[string]bool{}}
		options := trial.Options{Manager: manager, Runner: trial.Runner(t.runner), Observe: narrator.observe}
		if t.live {
			left := math.Round(found.CapUSD*100) - math.Ceil(found.SpentUSD*100)
			options.Live = &trial.Live{Credentials: credentials, CapCents: int64(left)}
		}
		if t.stage != nil {
			options.Environment = &t.stage.Environment
		}
		report, err := trial.Play(ctx, client, options)
		if report.Company.ID != "" {
			found.Stories, found.SpentUSD = append(found.Stories, report), found.SpentUSD+report.SpentUSD
			if t.stage != nil {
				err = errors.Join(err, t.stage.Clear(ctx, report.Company))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trialRun) kind() string {
	if t.live {
		return "live"
	}
	return "simulated"
}
