package transfer

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// newSecret is a company secret that an import made without a value.
type newSecret struct {
	id, name string
	// value is what the request gave for it, if anything.
	value secret.Value
}

// givenValue returns what the request says that an agent's variable is.
func (r ImportRequest) givenValue(agentSlug, name string) secret.Value {
	if scoped, found := r.SecretValues["agent:"+agentSlug+":"+name]; found {
		return scoped.Value
	}
	return r.SecretValues[name].Value
}

// screenVariables gathers each agent's variables in its Inputs, and takes out those that an agent
// cannot be given. That may ask the keychain, so it comes before the transaction.
func (s *Service) screenVariables(ctx context.Context, request ImportRequest, p *pack.Package) error {
	for at := range p.Agents {
		member := &p.Agents[at]
		variables := inlineVariables(member.Adapter.Config)
		maps.Copy(variables, member.Inputs.Env)
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			variable := variables[name]
			if variable.Kind == pack.Plain {
				variable.Default = cmp.Or(request.givenValue(member.Slug, name).Reveal(), variable.Default)
			} else {
				variable.Kind, variable.Default = pack.Secret, ""
			}
			variables[name] = variable
			var err error
			if hostenv.IsProviderVariable(name) {
				err = agent.ProviderKeyError("It")
			} else {
				err = s.Accounts.ScreenSettings(ctx, column.Object{"env": map[string]any{name: variable.Default}})
			}
			if fault.KindOf(err) == fault.Refused {
				delete(variables, name)
				_ = (*notes)(&p.Unread).tolerate("Agent "+member.Name, "the variable "+name, err) // A refusal is always tolerated.
			} else if err != nil {
				return err
			}
		}
		member.Inputs.Env = variables
	}
	return nil
}

// inlineVariables takes the variables out of a config, where a package written by hand may have them.
func inlineVariables(config column.Object) map[string]pack.Variable {
	variables := map[string]pack.Variable{}
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if !strings.EqualFold(key, "env") {
			continue
		}
		inline, _ := config[key].(map[string]any)
		delete(config, key)
		for name, value := range inline {
			typed, isTyped := value.(map[string]any)
			switch {
			case isTyped && typed["type"] != pack.Plain:
				variables[name] = pack.Variable{Kind: pack.Secret}
			case isTyped:
				variables[name] = pack.Variable{Kind: pack.Plain, Default: asWritten(typed["value"])}
			default:
				variables[name] = pack.Variable{Kind: pack.Plain, Default: asWritten(value)}
			}
		}
	}
	return variables
}

// asWritten returns a value that was left unquoted as text, with a number in all its digits.
func asWritten(value any) string {
	if number, isNumber := value.(float64); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(cmp.Or(value, any("")))
}

// setVariables gives a config the agent's variables.
func (i *importer) setVariables(ctx context.Context, subject string, member pack.Agent, config column.Object) error {
	env := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(member.Inputs.Env)) {
		variable := member.Inputs.Env[name]
		input := EnvInput{Key: name, AgentSlug: member.Slug, Kind: variable.Kind, Requirement: "optional", DefaultValue: optional.Of(variable.Default)}
		if variable.Requirement == "required" {
			input.Requirement = variable.Requirement
		}
		i.inputs = append(i.inputs, input)
		if variable.Kind == pack.Plain {
			env[name] = map[string]any{"type": "plain", "value": variable.Default}
			continue
		}
		made, err := i.secretFor(ctx, cmp.Or(variable.SecretName, secretName(name, member.Name)))
		if err != nil {
			if err := i.tolerate(subject, "the variable "+name, err); err != nil {
				return err
			}
			continue
		}
		if given := i.givenValue(member.Slug, name); given.Reveal() != "" {
			made.value = given
		}
		env[name] = map[string]any{"type": "secret_ref", "secretId": made.id, "version": "latest"}
	}
	if len(env) > 0 {
		config["env"] = env
	}
	return nil
}

func secretName(variable, agentName string) string { return variable + " for " + agentName }

// secretFor never returns a secret that the company had, since a package must not be able to ask for one by name.
func (i *importer) secretFor(ctx context.Context, name string) (*newSecret, error) {
	if made, found := i.secrets[name]; found {
		return made, nil
	}
	others, err := i.tx.ListSecrets(ctx, i.company.ID)
	if err != nil {
		return nil, err
	}
	free := freeName(i.fit("Secret "+name, name, maxNameLength), byName(others, func(row db.Secret) string { return row.Name }))
	made, err := vault.Create(ctx, i.tx, i.by, i.company.ID, vault.Naming{Name: free}, nil)
	if err != nil {
		return nil, err
	}
	i.secrets[name] = &newSecret{id: made.ID, name: made.Name}
	return i.secrets[name], nil
}

// storeSecretValues comes after the commit, since a transaction must not wait for the keychain. A
// secret that it cannot fill is like one that the request gave no value for.
func (i *importer) storeSecretValues(ctx context.Context, accounts *work.Accounts) {
	for _, name := range slices.Sorted(maps.Keys(i.secrets)) {
		made := i.secrets[name]
		if made.value.Reveal() == "" {
			continue
		}
		if _, err := accounts.RotateSecret(ctx, i.by, made.id, made.value); err != nil {
			if err := i.tolerate("Secret "+made.name, "its value", err); err != nil {
				slog.Error("an imported secret has no value", "error", err)
				i.add("Secret "+made.name, "its value could not be stored")
			}
		}
	}
}
