package trim

import "testing"

func TestOnlyASmallHeapGetsMoreRoom(t *testing.T) {
	t.Parallel()
	for live, want := range map[uint64]int{0: 400, 2 << 20: 400, 8 << 20: 200, 16 << 20: 100, 1 << 30: 100} {
		if got := percentFor(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
