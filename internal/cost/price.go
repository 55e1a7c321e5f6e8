package cost

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Model names one provider's model.
type Model struct {
	Provider provider.ID `json:"provider" query:"provider" required:"true" minLength:"1" maxLength:"200" doc:"As in the catalogue."`
	Model    string      `json:"model" query:"model" required:"true" minLength:"1" maxLength:"200"`
}

// Override is the user's own price for a model, in dollars per million tokens.
type Override struct {
	Model
	Input        float64  `json:"input" minimum:"0" maximum:"100000"`
	Output       float64  `json:"output" minimum:"0" maximum:"100000"`
	CacheRead    *float64 `json:"cacheRead,omitempty" minimum:"0" maximum:"100000" doc:"The default is the input price."`
	CacheWrite   *float64 `json:"cacheWrite,omitempty" minimum:"0" maximum:"100000" doc:"The default is the input price."`
	CacheWrite1h *float64 `json:"cacheWrite1h,omitempty" minimum:"0" maximum:"100000" doc:"The default is the cacheWrite price."`
}

// Price is what a model is charged, in dollars per million tokens.
type Price struct {
	Model
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	CacheRead    float64 `json:"cacheRead"`
	CacheWrite   float64 `json:"cacheWrite"`
	CacheWrite1h float64 `json:"cacheWrite1h"`
	Source       string  `json:"source" enum:"published,override,unknown" doc:"unknown: agents used this model, and it is charged its provider's highest rate."`
}

// PriceTable is every price in force.
type PriceTable struct {
	Date   string  `json:"date" doc:"When the published prices were recorded."`
	Prices []Price `json:"prices"`
}

// Prices is for the board.
func Prices(ctx context.Context, tx *store.Tx, by actor.Actor) (PriceTable, error) {
	if err := by.RequireBoard(); err != nil {
		return PriceTable{}, err
	}
	overrides, err := loadOverrides(ctx, tx)
	if err != nil {
		return PriceTable{}, err
	}
	unknown, err := tx.ListUnknownModels(ctx)
	table := PriceTable{Date: pricing.Date}
	listed := map[Model]bool{}
	add := func(price pricing.Price, source string) {
		model := Model{Provider: price.Provider, Model: price.Model}
		if !listed[model] {
			listed[model] = true
			table.Prices = append(table.Prices, Price{
				Model: model, Source: source, Input: money.Dollars(price.Rate.Input), Output: money.Dollars(price.Rate.Output),
				CacheRead: money.Dollars(price.Rate.CacheRead), CacheWrite: money.Dollars(price.Rate.CacheWrite),
				CacheWrite1h: money.Dollars(price.Rate.CacheWrite1h),
			})
		}
	}
	for _, row := range unknown {
		if rate, known := pricing.Lookup(provider.ID(row.Provider), row.Model, overrides); !known {
			add(pricing.Price{Provider: provider.ID(row.Provider), Model: row.Model, Rate: rate}, "unknown")
		}
	}
	for _, price := range overrides {
		add(price, "override")
	}
	for _, price := range pricing.Published() {
		add(price, "published")
	}
	return table, err
}

// SetPrice is for the board. Calls already booked keep their cost.
func SetPrice(ctx context.Context, tx *store.Tx, by actor.Actor, override Override) (PriceTable, error) {
	if err := by.RequireBoard(); err != nil {
		return PriceTable{}, err
	}
	model, err := text.Required("model", override.Model.Model)
	if err = cmp.Or(err, catalog.RequireKnown(ctx, tx, override.Provider)); err != nil {
		return PriceTable{}, err
	}
	cacheWrite := cmp.Or(override.CacheWrite, &override.Input)
	err = tx.SavePriceOverride(ctx, db.SavePriceOverrideParams{
		Provider: string(override.Provider), Model: model,
		Input: money.FromDollars(override.Input), Output: money.FromDollars(override.Output),
		CacheRead:  money.FromDollars(*cmp.Or(override.CacheRead, &override.Input)),
		CacheWrite: money.FromDollars(*cacheWrite), CacheWriteHour: money.FromDollars(*cmp.Or(override.CacheWrite1h, cacheWrite)),
	})
	if err != nil {
		return PriceTable{}, err
	}
	return Prices(ctx, tx, by)
}

// ResetPrice is for the board. It removes an override.
func ResetPrice(ctx context.Context, tx *store.Tx, by actor.Actor, model Model) (PriceTable, error) {
	if err := by.RequireBoard(); err != nil {
		return PriceTable{}, err
	}
	if err := tx.DeletePriceOverride(ctx, db.DeletePriceOverrideParams{Provider: string(model.Provider), Model: model.Model}); err != nil {
		return PriceTable{}, err
	}
	return Prices(ctx, tx, by)
}

func loadOverrides(ctx context.Context, tx *store.Tx) ([]pricing.Price, error) {
	rows, err := tx.ListPriceOverrides(ctx)
	prices := make([]pricing.Price, len(rows))
	for i, row := range rows {
		prices[i] = pricing.Price{Provider: provider.ID(row.Provider), Model: row.Model, Rate: pricing.Rate{
			Input: row.Input, CacheRead: row.CacheRead, CacheWrite: row.CacheWrite, CacheWrite1h: row.CacheWriteHour, Output: row.Output,
		}}
	}
	return prices, err
}
