// Package money converts the whole nano-dollars that are stored into what replies show.
package money

import (
	"fmt"
	"math"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// NanosPerCent and NanosPerDollar are the units' ratios.
const (
	NanosPerCent   = 10_000_000
	NanosPerDollar = 100 * NanosPerCent
)

// Cents rounds to the nearest cent. Add amounts first and round last.
func Cents(nanos int64) int64 { return (nanos + NanosPerCent/2) / NanosPerCent }

// Dollars is for showing fractions of a cent.
func Dollars(nanos int64) float64 { return float64(nanos) / NanosPerDollar }

// Decimal writes an amount in dollars with all nine places, so that nothing is rounded.
func Decimal(nanos int64) string {
	return fmt.Sprintf("%d.%09d", nanos/NanosPerDollar, nanos%NanosPerDollar)
}

// FromCents rounds to the nearest nano-dollar.
func FromCents(cents float64) int64 { return int64(math.Round(cents * NanosPerCent)) }

// FromDollars rounds to the nearest nano-dollar.
func FromDollars(dollars float64) int64 { return int64(math.Round(dollars * NanosPerDollar)) }

// MonthStart returns the start of the calendar month, in UTC, that monthly spend counts from.
func MonthStart(now column.Time) column.Time {
	year, month, _ := now.Time().Date()
	return column.At(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC))
}
