package main

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// repeat times count calls, each of which is given its number.
func repeat(count int, call func(int) error) ([]time.Duration, error) {
	samples := make([]time.Duration, count)
	for i := range samples {
		began := time.Now()
		if err := call(i); err != nil {
			return nil, err
		}
		samples[i] = time.Since(began)
	}
	return samples, nil
}

func median[T cmp.Ordered](samples []T) T { return percentile(samples, 50) }

// percentile returns the least sample that percent of them do not exceed. There must be one.
func percentile[T cmp.Ordered](samples []T, percent float64) T {
	rank := int(math.Ceil(percent * float64(len(samples)) / 100))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}
