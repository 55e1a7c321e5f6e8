// Package pricing turns tokens into money, in whole nano-dollars.
//
// The table holds the providers' standard rates. It leaves out their surcharges for very
// long prompts, fast modes and server-side tools, so such calls cost more than it says.
package pricing

import (
	"math"
	"math/big"
	"path"
	"regexp"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Rate is in nano-dollars for a million tokens of each kind.
type Rate struct {
	Input        int64
	CacheRead    int64
	CacheWrite   int64
	CacheWrite1h int64
	Output       int64
}

// Price is one model's rate.
type Price struct {
	Provider provider.ID
	Model    string
	Rate     Rate
}

// Published returns the table as it stood on Date.
func Published() []Price { return slices.Clone(published) }

// snapshotSuffix matches a date as Anthropic (20251001) or OpenAI (2025-10-01) appends it.
var snapshotSuffix = regexp.MustCompile(`-20(\d{6}|\d\d-\d\d-\d\d)$`)

// Lookup returns a model's rate from overrides or, failing that, from the table. A dated
// snapshot has its model's rate. An unknown model is given the highest rate that its
// provider publishes for each kind of token, so that a budget errs on the safe side. A provider
// that is not in the table is taken to pass on any vendor's models at that vendor's rates.
func Lookup(id provider.ID, model string, overrides []Price) (rate Rate, known bool) {
	names := []string{model, snapshotSuffix.ReplaceAllString(model, "")}
	if rate, known := find(ofProvider(overrides, id), names); known {
		return rate, true
	}
	table := ofProvider(published, id)
	if len(table) == 0 {
		table, names = published, []string{path.Base(names[0]), path.Base(names[1])}
	}
	if rate, known := find(table, names); known {
		return rate, true
	}
	for _, price := range table {
		rate = Rate{
			Input:        max(rate.Input, price.Rate.Input),
			CacheRead:    max(rate.CacheRead, price.Rate.CacheRead),
			CacheWrite:   max(rate.CacheWrite, price.Rate.CacheWrite),
			CacheWrite1h: max(rate.CacheWrite1h, price.Rate.CacheWrite1h),
			Output:       max(rate.Output, price.Rate.Output),
		}
	}
	return rate, false
}

func ofProvider(prices []Price, id provider.ID) []Price {
	return slices.DeleteFunc(slices.Clone(prices), func(price Price) bool { return price.Provider != id })
}

func find(prices []Price, names []string) (Rate, bool) {
	for _, name := range names {
		if at := slices.IndexFunc(prices, func(price Price) bool { return price.Model == name }); at >= 0 {
			return prices[at].Rate, true
		}
	}
	return Rate{}, false
}

// Cost returns the price of usage to the nearest nano-dollar. A negative count or rate
// counts as none, and a cost too large for an int64 is the largest that fits.
func (r Rate) Cost(usage provider.Usage) int64 {
	const million = 1_000_000
	total := big.NewInt(million / 2)
	for _, part := range [][2]int64{
		{usage.Input, r.Input},
		{usage.CacheRead, r.CacheRead},
		{usage.CacheWrite, r.CacheWrite},
		{usage.CacheWrite1h, r.CacheWrite1h},
		{usage.Output, r.Output},
	} {
		tokens, rate := big.NewInt(max(part[0], 0)), big.NewInt(max(part[1], 0))
		total.Add(total, tokens.Mul(tokens, rate))
	}
	if !total.Quo(total, big.NewInt(million)).IsInt64() {
		return math.MaxInt64
	}
	return total.Int64()
}
