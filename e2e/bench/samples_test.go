package main

import (
	"testing"
	"time"
)

func TestAPercentileIsTheLeastSampleThatCoversItsShare(t *testing.T) {
	t.Parallel()
	samples := []size{50, 10, 40, 20, 30}
	for percent, want := range map[float64]size{0: 10, 20: 10, 21: 20, 50: 30, 99: 50, 100: 50} {
		if got := percentile(samples, percent); got != want {
			t.Errorf("percentile %v is %d, want %d", percent, got, want)
		}
	}
}

func TestARatioJustUnderItsGoalIsMissed(t *testing.T) {
	t.Parallel()
	results := table{{"Step", "Ours", "Theirs", "Ahead by", "Goal", ""}}
	results.add(compare("Start", 100*time.Millisecond, 7400*time.Millisecond, 75)...)
	results.add(compare[size]("Memory", 30<<20, 600<<20, 20)...)
	const want = `| Step | Ours | Theirs | Ahead by | Goal |  |
|---|---|---|---|---|---|
| Start | 100 ms | 7.40 s | 74.0x | 75x | **missed** |
| Memory | 30.0 MiB | 600 MiB | 20.0x | 20x | met |
`
	if got := results.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
