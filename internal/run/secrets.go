package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// fetchSecrets gives a job the secrets that its agent names, or delays it until they can be had.
func (s *Scheduler) fetchSecrets(ctx context.Context, j *job) *outcome {
	given, err := s.Accounts.SecretsFor(ctx, j.agent, j.config)
	switch {
	case err == nil:
		j.slot.secrets.Store(&given)
		return nil
	case fault.KindOf(err) == fault.Refused:
		return new(delayed("secret_missing", wait.Secret, err.Error()))
	default:
		return new(delayed("keychain_unavailable", wait.Keychain, text.Sentence(err.Error())))
	}
}

func (s *slot) givenSecrets() []work.GivenSecret { return optional.Value(s.secrets.Load()) }

// credentials returns the values of a job's own settings that must not reach its logs.
func (j *job) credentials() []string {
	values := j.config.Credentials()
	for _, given := range j.slot.givenSecrets() {
		values = append(values, given.Value.Reveal())
	}
	return values
}

// OwnSecrets lists the secrets that a run was given.
type OwnSecrets struct {
	Secrets []OwnSecret `json:"secrets"`
}

// OwnSecret is one of them, with the environment variable that holds it.
type OwnSecret struct {
	Key         string  `json:"key"`
	Name        string  `json:"name"`
	Description *string `json:"description"`
	SecretRef   string  `json:"secretRef"`
	Variable    string  `json:"variable"`
}

// RevealedSecret is the value of one of them.
type RevealedSecret struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Version int64  `json:"version"`
}

// Secrets is for an agent in a live run.
func (s *Scheduler) Secrets(by actor.Actor) (OwnSecrets, error) {
	given, err := s.secretsOf(by)
	own := OwnSecrets{Secrets: []OwnSecret{}}
	for _, one := range given {
		row := one.Secret
		own.Secrets = append(own.Secrets, OwnSecret{Key: row.Key, Name: row.Name, Description: row.Description, SecretRef: row.ID, Variable: one.Variable})
	}
	return own, err
}

// RevealSecret is for an agent in a live run. It returns the value that the run started with, which
// is the one that its logs are cleared of.
func (s *Scheduler) RevealSecret(by actor.Actor, key string) (RevealedSecret, error) {
	given, err := s.secretsOf(by)
	for _, one := range given {
		if strings.EqualFold(one.Secret.Key, key) {
			return RevealedSecret{Key: one.Secret.Key, Value: one.Value.Reveal(), Version: one.Secret.LatestVersion}, nil
		}
	}
	return RevealedSecret{}, cmp.Or[error](err, fault.New(fault.Forbidden, "This run was given no secret with that key."))
}

func (s *Scheduler) secretsOf(by actor.Actor) ([]work.GivenSecret, error) {
	if err := by.RequireAgent(); err != nil {
		return nil, err
	}
	live := s.slotOf(by.RunID)
	if live == nil || live.agentID != by.AgentID {
		return nil, fault.New(fault.Forbidden, "An agent has its secrets only during a run.")
	}
	return live.givenSecrets(), nil
}
