// Command probe is the worker that the conformance suite drives. worker.mjs does the same on
// Paperclip's published SDK.
//
// Its handlers run the steps that a test sends: calls of the host, and those named probe.*. What a
// handler cannot return, it keeps as a note, which a later step can wait for.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

type object = pluginsdk.Object

// options are in options.json, beside the manifest.
type options struct {
	MultiCompanyConfig, NoConfigHook, OlderTerminal bool
	Subscriptions                                   []pluginsdk.Subscription
}

func main() {
	var chosen options
	content, err := os.ReadFile("options.json")
	if err == nil {
		err = json.Unmarshal(content, &chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
	if !chosen.OlderTerminal {
		pluginsdk.Main(probe(chosen))
	}
	if err := pluginsdk.Serve(context.Background(), probe(chosen), os.Stdin, &olderWire{}); err != nil {
		log.Fatal(err)
	}
}

func probe(chosen options) pluginsdk.Plugin {
	plugin := pluginsdk.Plugin{
		MultiCompanyConfig: chosen.MultiCompanyConfig,
		Setup: func(ctx context.Context, host *pluginsdk.Host) error {
			outcomes, err := run(ctx, host, []step{{Method: "config.get"}})
			note("setup", outcomes[0])
			return err
		},
		Health: func(context.Context, *pluginsdk.Host) (pluginsdk.Health, error) {
			return pluginsdk.Health{Status: "ok", Message: "All is well"}, nil
		},
		ValidateConfig: func(_ context.Context, _ *pluginsdk.Host, config object) (pluginsdk.Validation, error) {
			if config["greeting"] == "rude" {
				return pluginsdk.Validation{Errors: []string{"That is rude."}}, nil
			}
			return pluginsdk.Validation{OK: true}, nil
		},
		Data:         map[string]func(context.Context, *pluginsdk.Host, pluginsdk.DataRequest) (any, error){"run": read},
		Actions:      map[string]func(context.Context, *pluginsdk.Host, pluginsdk.Action) (any, error){"run": act},
		Webhooks:     map[string]func(context.Context, *pluginsdk.Host, pluginsdk.Webhook) error{"run": receive},
		Tools:        map[string]func(context.Context, *pluginsdk.Host, pluginsdk.ToolCall) (pluginsdk.ToolResult, error){"echo": echo},
		Jobs:         map[string]func(context.Context, *pluginsdk.Host, pluginsdk.Job) error{"held": work, "broken": work, "yearly": work},
		Routes:       map[string]func(context.Context, *pluginsdk.Host, pluginsdk.APIRequest) (pluginsdk.APIResponse, error){},
		SessionEvent: func(event pluginsdk.SessionEvent) { note("session:"+event.Type, event) },
		Driver:       pluginsdk.Driver{Execute: execute, OpenTerminal: openTerminal},
	}
	for _, key := range []string{"board", "agent", "either", "open", "working", "always"} {
		plugin.Routes[key] = route
	}
	if !chosen.NoConfigHook {
		plugin.ConfigChanged = configure
	}
	for _, subscription := range chosen.Subscriptions {
		subscription.Handle = func(ctx context.Context, host *pluginsdk.Host, event pluginsdk.Event) error {
			outcomes, err := run(ctx, host, []step{{Method: "config.get"}, {Method: "companies.list"}})
			note(subscription.Pattern, object{"event": event, "outcomes": outcomes})
			return err
		}
		plugin.Events = append(plugin.Events, subscription)
	}
	return plugin
}

func configure(_ context.Context, _ *pluginsdk.Host, change pluginsdk.ConfigChange) error {
	if change.Config["greeting"] == "rude" {
		return errors.New("that is rude")
	}
	note("config", change)
	return nil
}

func read(ctx context.Context, host *pluginsdk.Host, request pluginsdk.DataRequest) (any, error) {
	outcomes, err := run(ctx, host, stepsIn(request.Params))
	return object{"params": request.Params, "outcomes": outcomes}, err
}

func act(ctx context.Context, host *pluginsdk.Host, action pluginsdk.Action) (any, error) {
	outcomes, err := run(ctx, host, stepsIn(action.Params))
	return object{"actor": action.Actor, "params": action.Params, "outcomes": outcomes}, err
}

func receive(ctx context.Context, host *pluginsdk.Host, delivery pluginsdk.Webhook) error {
	outcomes, err := run(ctx, host, stepsIn(delivery.ParsedBody))
	note(delivery.RequestID, object{"delivery": delivery, "outcomes": outcomes})
	return err
}

func route(ctx context.Context, host *pluginsdk.Host, request pluginsdk.APIRequest) (response pluginsdk.APIResponse, err error) {
	_ = json.Unmarshal(request.Body, &response) // The body says which status and headers to answer with, if any.
	outcomes, err := run(ctx, host, stepsIn(request.Body))
	response.Body = object{"request": request, "outcomes": outcomes}
	return response, err
}

func echo(ctx context.Context, host *pluginsdk.Host, call pluginsdk.ToolCall) (pluginsdk.ToolResult, error) {
	word, _ := call.Parameters["word"].(string)
	if word == "rude" {
		return pluginsdk.ToolResult{Error: "That is rude."}, nil
	}
	outcomes, err := run(ctx, host, stepsIn(call.Parameters))
	return pluginsdk.ToolResult{Content: word, Data: object{"run": call.Run, "outcomes": outcomes}}, err
}

func work(ctx context.Context, _ *pluginsdk.Host, job pluginsdk.Job) error {
	note("job:"+job.Key, job)
	switch job.Key {
	case "held":
		await(ctx, job.RunID, 1)
	case "broken":
		return errors.New("the job broke")
	}
	return nil
}

func execute(ctx context.Context, host *pluginsdk.Host, request pluginsdk.ExecuteRequest) (pluginsdk.ExecuteResult, error) {
	_, err := run(ctx, host, stepsIn(json.RawMessage(request.Stdin)))
	return pluginsdk.ExecuteResult{ExitCode: new(0), Stdout: request.Command}, err
}
