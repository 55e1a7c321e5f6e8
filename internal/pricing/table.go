package pricing

import "github.com/paperclip-desktop/paperclip-desktop/internal/provider"

// Date is the day on which the table was last revised.
const Date = "2026-12-25"

const usd = 1e9

// The columns are input, cache read, cache write, one-hour cache write and output.
var published = []Price{
	{provider.Anthropic, "claude-fable-5-2", Rate{8 * usd, 0.2 * usd, 10 * usd, 16 * usd, 40 * usd}},
	{provider.Anthropic, "claude-mythos-5-2", Rate{8 * usd, 0.2 * usd, 10 * usd, 16 * usd, 40 * usd}},
	{provider.Anthropic, "claude-fable-5-1", Rate{10 * usd, 0.25 * usd, 12.5 * usd, 20 * usd, 50 * usd}},
	{provider.Anthropic, "claude-mythos-5-1", Rate{10 * usd, 0.25 * usd, 12.5 * usd, 20 * usd, 50 * usd}},
	{provider.Anthropic, "claude-fable-5", Rate{10 * usd, 1 * usd, 12.5 * usd, 20 * usd, 50 * usd}},
	{provider.Anthropic, "claude-mythos-5", Rate{10 * usd, 1 * usd, 12.5 * usd, 20 * usd, 50 * usd}},
	{provider.Anthropic, "claude-opus-5-6", Rate{4 * usd, 0.2 * usd, 5 * usd, 8 * usd, 20 * usd}},
	{provider.Anthropic, "claude-opus-5-5", Rate{4 * usd, 0.2 * usd, 5 * usd, 8 * usd, 20 * usd}},
	{provider.Anthropic, "claude-opus-5", Rate{5 * usd, 0.5 * usd, 6.25 * usd, 10 * usd, 25 * usd}},
	{provider.Anthropic, "claude-opus-4-8", Rate{5 * usd, 0.5 * usd, 6.25 * usd, 10 * usd, 25 * usd}},
	{provider.Anthropic, "claude-opus-4-7", Rate{5 * usd, 0.5 * usd, 6.25 * usd, 10 * usd, 25 * usd}},
	{provider.Anthropic, "claude-opus-4-6", Rate{5 * usd, 0.5 * usd, 6.25 * usd, 10 * usd, 25 * usd}},
	{provider.Anthropic, "claude-opus-4-5", Rate{5 * usd, 0.5 * usd, 6.25 * usd, 10 * usd, 25 * usd}},
	{provider.Anthropic, "claude-sonnet-5-6", Rate{2 * usd, 0.1 * usd, 2.5 * usd, 4 * usd, 10 * usd}},
	{provider.Anthropic, "claude-sonnet-5-5", Rate{2 * usd, 0.1 * usd, 2.5 * usd, 4 * usd, 10 * usd}},
	{provider.Anthropic, "claude-sonnet-5", Rate{2 * usd, 0.2 * usd, 2.5 * usd, 4 * usd, 10 * usd}},
	{provider.Anthropic, "claude-sonnet-4-6", Rate{3 * usd, 0.3 * usd, 3.75 * usd, 6 * usd, 15 * usd}},
	{provider.Anthropic, "claude-sonnet-4-5", Rate{3 * usd, 0.3 * usd, 3.75 * usd, 6 * usd, 15 * usd}},
	{provider.Anthropic, "claude-haiku-5-5", Rate{0.1 * usd, 0.01 * usd, 0.125 * usd, 0.2 * usd, 0.5 * usd}},
	{provider.Anthropic, "claude-haiku-4-5", Rate{1 * usd, 0.1 * usd, 1.25 * usd, 2 * usd, 5 * usd}},

	// OpenAI has no one-hour cache, so that column repeats the one before it. Where a model
	// has no price for reading or writing the cache, those tokens cost what any input does.
	{provider.OpenAI, "gpt-6.3-astra", Rate{8 * usd, 0.4 * usd, 10 * usd, 10 * usd, 40 * usd}},
	{provider.OpenAI, "gpt-6.2-astra", Rate{8 * usd, 0.4 * usd, 10 * usd, 10 * usd, 40 * usd}},
	{provider.OpenAI, "gpt-6-astra", Rate{10 * usd, 1 * usd, 12.5 * usd, 12.5 * usd, 50 * usd}},
	{provider.OpenAI, "gpt-6.2-sol", Rate{2 * usd, 0.1 * usd, 2.5 * usd, 2.5 * usd, 10 * usd}},
	{provider.OpenAI, "gpt-6.1-sol", Rate{2 * usd, 0.1 * usd, 2.5 * usd, 2.5 * usd, 10 * usd}},
	{provider.OpenAI, "gpt-6-sol", Rate{2 * usd, 0.2 * usd, 2.5 * usd, 2.5 * usd, 10 * usd}},
	{provider.OpenAI, "gpt-6.1-terra", Rate{1 * usd, 0.05 * usd, 1.25 * usd, 1.25 * usd, 5 * usd}},
	{provider.OpenAI, "gpt-6-luna", Rate{0.1 * usd, 0.01 * usd, 0.125 * usd, 0.125 * usd, 0.5 * usd}},
	{provider.OpenAI, "gpt-5.6-sol", Rate{4 * usd, 0.4 * usd, 5 * usd, 5 * usd, 20 * usd}},
	{provider.OpenAI, "gpt-5.6-terra", Rate{2 * usd, 0.2 * usd, 2.5 * usd, 2.5 * usd, 12 * usd}},
	{provider.OpenAI, "gpt-5.6-luna", Rate{0.2 * usd, 0.02 * usd, 0.25 * usd, 0.25 * usd, 1.2 * usd}},
	{provider.OpenAI, "gpt-5.5-pro", Rate{30 * usd, 30 * usd, 30 * usd, 30 * usd, 180 * usd}},
	{provider.OpenAI, "gpt-5.5", Rate{5 * usd, 0.5 * usd, 5 * usd, 5 * usd, 30 * usd}},
	{provider.OpenAI, "gpt-5.4", Rate{2.5 * usd, 0.25 * usd, 2.5 * usd, 2.5 * usd, 15 * usd}},
	{provider.OpenAI, "gpt-5.4-mini", Rate{0.75 * usd, 0.075 * usd, 0.75 * usd, 0.75 * usd, 4.5 * usd}},
}
