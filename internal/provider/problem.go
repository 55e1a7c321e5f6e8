package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// MaxErrorBytes is as much of an error reply as is worth reading.
const MaxErrorBytes = 64 << 10

// ProblemKind says what a provider's error asks of the user.
type ProblemKind int

// The kinds of problem.
const (
	Rejected    ProblemKind = iota // the request itself is at fault
	KeyRefused                     // the key is wrong, revoked or disabled
	NoCredit                       // the balance is empty or a spending limit is reached
	RateLimited                    // the same request will pass later
	Down                           // the provider is failing or overloaded
)

// Problem is what a provider's error means.
type Problem struct {
	Kind ProblemKind
	// Message is in the provider's words, so it can quote the key.
	Message string
}

// kindsByName holds the error types and codes of both providers, which do not clash.
var kindsByName = map[string]ProblemKind{
	"authentication_error":       KeyRefused,
	"invalid_api_key":            KeyRefused,
	"account_deactivated":        KeyRefused,
	"billing_error":              NoCredit,
	"insufficient_quota":         NoCredit,
	"billing_hard_limit_reached": NoCredit,
	"billing_not_active":         NoCredit,
	"rate_limit_error":           RateLimited,
	"rate_limit_exceeded":        RateLimited,
	"overloaded_error":           Down,
	"server_is_overloaded":       Down,
	"context_length_exceeded":    Rejected,
	"invalid_prompt":             Rejected,
}

// Anthropic sends these as plain invalid requests, so only their wording tells them apart.
var kindsByPhrase = map[string]ProblemKind{
	"credit balance is too low":       NoCredit,
	"your specified API usage limits": NoCredit,
	"organization has been disabled":  KeyRefused,
}

type errorFields struct{ Type, Code, Message string }

// UnmarshalJSON also reads what chat servers send: an error that is only text, or a status as its code.
func (f *errorFields) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &f.Message) == nil {
		return nil
	}
	var fields struct {
		Type, Message string
		Code          json.RawMessage
	}
	_ = json.Unmarshal(data, &fields) // Whatever does not decode stays empty.
	*f = errorFields{Type: fields.Type, Message: fields.Message, Code: strings.TrimPrefix(strings.Trim(string(fields.Code), `"`), "null")}
	return nil
}

// ReadProblem interprets an error reply, or with status 200 an error event in a stream.
func ReadProblem(status int, body []byte) Problem {
	var outermost errorFields
	var reply struct {
		Error    errorFields `json:"error"`
		Response struct {
			Error errorFields `json:"error"`
		} `json:"response"`
	}
	// A proxy's error can be any text: whatever does not decode stays empty.
	_, _ = json.Unmarshal(body, &reply), json.Unmarshal(body, &outermost)
	fields := cmp.Or(reply.Error, reply.Response.Error, outermost)
	return Problem{
		Kind:    kindOf(status, fields),
		Message: cmp.Or(fields.Message, fmt.Sprintf("The provider reported an error and gave no reason (status %d).", status)),
	}
}

func kindOf(status int, fields errorFields) ProblemKind {
	for _, name := range []string{fields.Code, fields.Type} {
		if kind, known := kindsByName[name]; known {
			return kind
		}
	}
	for phrase, kind := range kindsByPhrase {
		if strings.Contains(fields.Message, phrase) {
			return kind
		}
	}
	if coded, err := strconv.Atoi(fields.Code); err == nil && status == http.StatusOK {
		status = coded
	}
	switch {
	case status == http.StatusUnauthorized:
		return KeyRefused
	case status == http.StatusPaymentRequired:
		return NoCredit
	case status == http.StatusTooManyRequests:
		return RateLimited
	case status/100 == 4:
		return Rejected
	default:
		return Down
	}
}

// RetryAt returns when a rate limit lifts, going by a reply's headers, or the zero time.
func RetryAt(header http.Header, now time.Time) time.Time {
	if wait, ok := duration(header.Get("Retry-After-Ms") + "ms"); ok {
		return now.Add(wait)
	}
	if wait, ok := duration(header.Get("Retry-After") + "s"); ok {
		return now.Add(wait)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return at
	}
	// Every limit is listed, reached or not. A request can be too large for one that is not
	// used up, and then only waiting for them all is sure to help.
	var usedUp, all time.Time
	note := func(reset time.Time, remaining string) {
		if reset.After(all) {
			all = reset
		}
		if remaining == "0" && reset.After(usedUp) {
			usedUp = reset
		}
	}
	for _, limit := range []string{"requests", "tokens", "input-tokens", "output-tokens"} {
		if at, err := time.Parse(time.RFC3339, header.Get("anthropic-ratelimit-"+limit+"-reset")); err == nil {
			note(at, header.Get("anthropic-ratelimit-"+limit+"-remaining"))
		}
		if wait, ok := duration(header.Get("x-ratelimit-reset-" + limit)); ok {
			note(now.Add(wait), header.Get("x-ratelimit-remaining-"+limit))
		}
	}
	if seconds, err := strconv.ParseUint(header.Get("anthropic-ratelimit-unified-reset"), 10, 32); err == nil {
		note(time.Unix(int64(seconds), 0), "")
	}
	return cmp.Or(usedUp, all)
}

func duration(text string) (time.Duration, bool) {
	wait, err := time.ParseDuration(text)
	return wait, err == nil && wait >= 0
}
