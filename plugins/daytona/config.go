package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const maxTimeoutMs = 24 * 60 * 60 * 1000

type config struct {
	// APIKey is the key itself, which the host has read from the keychain for this call.
	APIKey string `json:"apiKey"`
	APIURL string `json:"apiUrl"`

	Target   string `json:"target"`
	Snapshot string `json:"snapshot"`
	Image    string `json:"image"`
	Language string `json:"language"`
	resources
	lifetime

	ReuseLease        bool  `json:"reuseLease"`
	ArchiveOnRelease  bool  `json:"archiveOnRelease"`
	TimeoutMs         int64 `json:"timeoutMs"`
	LivenessTimeoutMs int64 `json:"livenessTimeoutMs"`
}

// resources and lifetime have the same names in a config and in Daytona's API.
type resources struct {
	CPU    int `json:"cpu,omitempty"`
	Memory int `json:"memory,omitempty"`
	Disk   int `json:"disk,omitempty"`
	GPU    int `json:"gpu,omitempty"`
}

type lifetime struct {
	AutoStop    int `json:"autoStopInterval"`
	AutoArchive int `json:"autoArchiveInterval"`
	AutoDelete  int `json:"autoDeleteInterval"`
	TTL         int `json:"ttlMinutes,omitempty"`
}

// problems is all that is wrong with a config.
type problems []string

func (d driver) read(raw pluginsdk.Object) (config, error) {
	c, wrong := d.parse(raw)
	if len(wrong) > 0 {
		return config{}, errors.New(strings.Join(wrong, " "))
	}
	return c, nil
}

func (d driver) parse(raw pluginsdk.Object) (config, problems) {
	c := config{lifetime: lifetime{AutoStop: 15, AutoArchive: 60, AutoDelete: 10080}, TimeoutMs: 300_000, LivenessTimeoutMs: 30_000}
	if err := raw.Decode(&c); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			field := mistyped.Field[strings.LastIndexByte(mistyped.Field, '.')+1:]
			kind := cmp.Or(map[string]string{"string": "text", "bool": "true or false"}[mistyped.Type.Name()], "a whole number")
			return c, problems{fmt.Sprintf("%s must be %s.", field, kind)}
		}
		return c, problems{err.Error()}
	}
	for _, field := range []*string{&c.APIKey, &c.APIURL, &c.Target, &c.Snapshot, &c.Image, &c.Language} {
		*field = strings.TrimSpace(*field)
	}
	c.APIURL = strings.TrimRight(cmp.Or(c.APIURL, d.defaultURL), "/")
	return c, c.check()
}

func (c config) check() (wrong problems) {
	rule := func(broken bool, message string) {
		if broken {
			wrong = append(wrong, message)
		}
	}
	rule(c.APIKey == "", "apiKey is missing: give a Daytona API key.")
	rule(!isWord(c.APIKey), "apiKey has a space or another character that no Daytona key has.")
	rule(!isPrivateLine(c.APIURL), "apiUrl must be an https address with no user name or query, or an http one on this computer.")
	rule(c.Snapshot != "" && c.Image != "", "Give a snapshot or an image, not both.")
	rule(!isWord(c.Image), "image must be one name, such as daytonaio/sandbox:0.8.0.")
	rule(min(c.CPU, c.Memory, c.Disk, c.GPU) < 0, "cpu, memory, disk and gpu cannot be negative.")
	rule(c.resources != resources{} && c.Image == "", "cpu, memory, disk and gpu need an image, since a snapshot has its own.")
	rule(min(c.AutoStop, c.AutoArchive, c.TTL) < 0, "autoStopInterval, autoArchiveInterval and ttlMinutes cannot be negative.")
	rule(c.AutoDelete < -1, "autoDeleteInterval must be -1 or more.")
	rule(c.AutoDelete == 0 && c.ReuseLease, "An autoDeleteInterval of 0 deletes a sandbox when it stops, so it cannot go with reuseLease.")
	rule(min(c.TimeoutMs, c.LivenessTimeoutMs) < 1 || max(c.TimeoutMs, c.LivenessTimeoutMs) > maxTimeoutMs,
		fmt.Sprintf("timeoutMs and livenessTimeoutMs must be from 1 to %d.", maxTimeoutMs))
	return wrong
}

func isWord(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' })
}

// isPrivateLine reports whether the key can be sent to a base address without being overheard.
func isPrivateLine(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(address, "?#") {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	local := ip.IsLoopback() || strings.HasSuffix("."+parsed.Hostname(), ".localhost")
	return parsed.Scheme == "https" || parsed.Scheme == "http" && local
}

func (d driver) validate(_ context.Context, _ *pluginsdk.Host, request pluginsdk.DriverRequest) (pluginsdk.DriverValidation, error) {
	c, wrong := d.parse(request.Config)
	verdict := pluginsdk.Validation{OK: len(wrong) == 0, Errors: wrong}
	if c.AutoStop == 0 && c.TTL == 0 {
		verdict.Warnings = []string{"With no autoStopInterval and no ttlMinutes, a sandbox runs and is billed for as long as this computer sleeps."}
	}
	return pluginsdk.DriverValidation{Validation: verdict}, nil
}
