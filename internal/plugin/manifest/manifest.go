// Package manifest checks what a plugin says of itself, and values against its schemas.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/schedule"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// MaxBytes is the largest manifest, as JSON.
const MaxBytes = 1 << 20

// Manifest has been checked.
type Manifest struct {
	pluginsdk.Manifest
	// Whole has every member, those that the app does not read too.
	Whole column.Object `json:"-"`
}

// Stored reads a manifest that Parse has passed before.
func Stored(whole column.Object) Manifest {
	stored := Manifest{Whole: whole}
	_ = whole.Decode(&stored.Manifest)
	return stored
}

// Parse returns a fault that lists all that is wrong.
func Parse(encoded []byte) (Manifest, error) {
	var m Manifest
	if len(encoded) > MaxBytes {
		return m, fault.New(fault.Invalid, "The plugin's manifest is larger than the limit of 1 MB.")
	}
	if err := json.Unmarshal(encoded, &m.Whole); err != nil || m.Whole == nil {
		return m, fault.New(fault.Invalid, "The plugin's manifest is not a JSON object.")
	}
	// Decoding ignores case, so it is done as it will be for the stored copy.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](m.Whole.Decode(&m.Manifest)); ok {
		return m, fault.New(fault.Invalid, "In the plugin's manifest, %s cannot be a JSON %s.", mismatch.Field, mismatch.Value)
	}
	c := checker{Manifest: m}
	c.identity()
	c.declarations()
	if len(c.problems) > 0 {
		return m, fault.New(fault.Invalid, "The plugin's manifest is not valid: %s.", text.Clip(strings.Join(c.problems, "; "), 2000))
	}
	return m, nil
}

// Can reports whether the plugin has declared a capability.
func (m Manifest) Can(capability string) bool { return slices.Contains(m.Capabilities, capability) }

// NeedsNode reports whether the worker is a script.
func (m Manifest) NeedsNode() bool { return IsScript(m.Entrypoints.Worker) }

// IsScript reports whether a file is named as JavaScript.
func IsScript(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(name))
}

type checker struct {
	Manifest
	problems []string
}

func (c *checker) require(holds bool, format string, args ...any) {
	if !holds {
		c.problems = append(c.problems, fmt.Sprintf(format, args...))
	}
}

var (
	idSyntax      = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,199}$`)
	versionSyntax = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$`)
	// reservedIDs stand where a plugin's key would in the routes.
	reservedIDs = []string{"tools", "examples", "install", "inspect", "ui-contributions"}
)

func (c *checker) identity() {
	c.require(idSyntax.MatchString(c.ID), "id must be lower-case letters, digits, dots, hyphens and underscores")
	c.require(!slices.Contains(reservedIDs, c.ID), "the id %q is the name of a route", c.ID)
	c.require(c.APIVersion == 1, "apiVersion must be 1")
	c.require(versionSyntax.MatchString(c.Version), "version must be such as 1.2.3")
	for _, field := range []struct {
		name, value string
		most        int
	}{{"displayName", c.DisplayName, 100}, {"description", c.Description, 500}, {"author", c.Author, 200}} {
		c.require(strings.TrimSpace(field.value) != "" && utf8.RuneCountInString(field.value) <= field.most, "%s must have 1 to %d characters", field.name, field.most)
	}
	c.require(len(c.Categories) > 0, "categories cannot be empty")
	for _, category := range c.Categories {
		c.require(slices.Contains([]string{"connector", "workspace", "automation", "ui"}, category), "there is no category %q", category)
	}
	c.require(len(c.Capabilities) > 0, "capabilities cannot be empty")
	for _, name := range c.Capabilities {
		_, known := capabilities[name]
		c.require(known, "there is no capability %q", name)
	}
	c.require(filepath.IsLocal(c.Entrypoints.Worker), "entrypoints.worker must be a path inside the plugin's folder")
	c.schema("instanceConfigSchema", c.InstanceConfigSchema)
}

func (c *checker) schema(name string, schema pluginsdk.Object) {
	if _, err := compile(schema); err != nil {
		c.require(false, "%s is not a JSON Schema (%s)", name, text.Line(err.Error(), 300))
	}
}

// declared checks one list of the manifest's: that it is allowed, and that its keys are distinct.
func declared[T any](c *checker, member, capability string, list []T, check func(T) (key string)) {
	c.require(len(list) == 0 || c.Can(capability), "%s needs the capability %s", member, capability)
	seen := map[string]bool{}
	for _, item := range list {
		key := check(item)
		c.require(key != "" && len(key) <= 200 && !seen[key], "each of %s needs a key of its own, which %q is not", member, key)
		seen[key] = true
	}
}

func (c *checker) declarations() {
	declared(c, "jobs", "jobs.schedule", c.Jobs, func(job pluginsdk.JobDeclaration) string {
		if _, err := schedule.Parse(job.Schedule, "UTC"); err != nil && job.Schedule != "" {
			c.require(false, "the schedule of the job %q is not five fields of cron", job.JobKey)
		}
		return job.JobKey
	})
	declared(c, "webhooks", "webhooks.receive", c.Webhooks, func(hook pluginsdk.WebhookDeclaration) string { return hook.EndpointKey })
	declared(c, "tools", "agent.tools.register", c.Tools, func(tool pluginsdk.ToolDeclaration) string {
		c.schema(fmt.Sprintf("the parametersSchema of %q", tool.Name), tool.ParametersSchema)
		return tool.Name
	})
	declared(c, "environmentDrivers", "environment.drivers.register", c.EnvironmentDrivers, func(driver pluginsdk.DriverDeclaration) string {
		c.schema(fmt.Sprintf("the configSchema of %q", driver.DriverKey), driver.ConfigSchema)
		return driver.DriverKey
	})
	declared(c, "apiRoutes", "api.routes.register", c.APIRoutes, func(route pluginsdk.RouteDeclaration) string {
		among := func(field, value string, allowed ...string) {
			c.require(slices.Contains(allowed, value), "the route %q cannot have the %s %q", route.RouteKey, field, value)
		}
		among("method", route.Method, "GET", "POST", "PATCH", "DELETE")
		among("auth", route.Auth, "board", "agent", "board-or-agent", "webhook")
		among("checkoutPolicy", route.CheckoutPolicy, "", "none", "required-for-agent-in-progress", "always-for-agent")
		among("companyResolution.from", route.CompanyResolution.From, "", "body", "query", "issue")
		c.require(strings.HasPrefix(route.Path, "/"), "the path of the route %q must begin with a slash", route.RouteKey)
		return route.RouteKey
	})
}
