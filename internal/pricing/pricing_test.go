package pricing_test

import (
	"math"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestTheTableIsSound(t *testing.T) {
	t.Parallel()
	if _, err := time.Parse(time.DateOnly, pricing.Date); err != nil {
		t.Error(err)
	}
	seen := map[string]bool{}
	for _, price := range pricing.Published() {
		r := price.Rate
		ordered := 0 < r.CacheRead && r.CacheRead <= r.Input && r.Input <= r.CacheWrite && r.CacheWrite <= r.CacheWrite1h && r.CacheWrite1h < r.Output
		if !ordered || seen[price.Model] {
			t.Errorf("%+v is repeated, or has its columns mixed up", price)
		}
		seen[price.Model] = true
	}
	pricing.Published()[0].Model = "changed"
	if pricing.Published()[0].Model == "changed" {
		t.Error("a caller can change the table")
	}
}

func TestLookup(t *testing.T) {
	t.Parallel()
	overrides := []pricing.Price{
		{Provider: provider.OpenAI, Model: "gpt-5.4", Rate: pricing.Rate{Input: 1}},
		{Provider: provider.OpenAI, Model: "gpt-5.4-2026-01-01", Rate: pricing.Rate{Input: 2}},
		{Provider: provider.OpenAI, Model: "local"},
	}
	for _, test := range []struct {
		id    provider.ID
		model string
		input int64
		known bool
	}{
		{provider.Anthropic, "claude-haiku-4-5", 1e9, true},
		{provider.Anthropic, "claude-haiku-4-5-20251001", 1e9, true},
		{provider.OpenAI, "gpt-5.5-2026-04-23", 5e9, true},
		{provider.OpenAI, "gpt-5.4", 1, true},
		{provider.OpenAI, "gpt-5.4-2026-03-05", 1, true},
		{provider.OpenAI, "gpt-5.4-2026-01-01", 2, true},
		{provider.OpenAI, "gpt-5.4-mini", 0.75e9, true},
		{provider.OpenAI, "local", 0, true},
		{provider.OpenAI, "gpt-5.5-turbo", 30e9, false},
		{provider.Anthropic, "claude-opus-5-9", 10e9, false},
		{provider.Anthropic, "gpt-5.4", 10e9, false},
		{provider.Anthropic, "", 10e9, false},
	} {
		if rate, known := pricing.Lookup(test.id, test.model, overrides); rate.Input != test.input || known != test.known {
			t.Errorf("%s %q: got %d, %t; want %d, %t", test.id, test.model, rate.Input, known, test.input, test.known)
		}
	}
}

func TestAnUnknownModelIsNeverTheCheaper(t *testing.T) {
	t.Parallel()
	for _, price := range pricing.Published() {
		highest, _ := pricing.Lookup(price.Provider, "unknown", nil)
		for _, usage := range []provider.Usage{{Input: 1}, {CacheRead: 1}, {CacheWrite: 1}, {CacheWrite1h: 1}, {Output: 1}} {
			if highest.Cost(usage) < price.Rate.Cost(usage) {
				t.Errorf("%+v costs more on %s than on an unknown model", usage, price.Model)
			}
		}
	}
}

func TestCost(t *testing.T) {
	t.Parallel()
	opus, _ := pricing.Lookup(provider.Anthropic, "claude-opus-5-6", nil)
	for _, test := range []struct {
		rate  pricing.Rate
		usage provider.Usage
		want  int64
	}{
		{opus, provider.Usage{}, 0},
		{opus, provider.Usage{Input: 1000, CacheRead: 7000, CacheWrite: 300, CacheWrite1h: 50, Output: 20}, 7_700_000},
		{opus, provider.Usage{Output: 1e12}, 2e16},
		{opus, provider.Usage{Input: math.MaxInt64, Output: math.MaxInt64}, math.MaxInt64},
		{opus, provider.Usage{Input: -5, Output: 1}, 20_000},
		{pricing.Rate{Input: 499_999}, provider.Usage{Input: 1}, 0},
		{pricing.Rate{Input: 250_000, Output: 250_000}, provider.Usage{Input: 1, Output: 1}, 1},
	} {
		if got := test.rate.Cost(test.usage); got != test.want {
			t.Errorf("%+v at %+v: got %d, want %d", test.usage, test.rate, got, test.want)
		}
	}
}

func TestAnotherProviderIsNeverFreeByAccident(t *testing.T) {
	t.Parallel()
	vendors, _ := pricing.Lookup(provider.Anthropic, "claude-sonnet-5", nil)
	if rate, known := pricing.Lookup("proxy", "anthropic/claude-sonnet-5-20260101", nil); rate != vendors || !known {
		t.Errorf("a vendor's model through a proxy costs %v, %t", rate, known)
	}
	guessed, known := pricing.Lookup("proxy", "unheard-of", nil)
	for _, price := range pricing.Published() {
		if known || guessed.Output < price.Rate.Output {
			t.Fatalf("an unknown model costs %v, less than %v", guessed, price)
		}
	}
}
