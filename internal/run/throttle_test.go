package run

import (
	"bytes"
	"io"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

// takeIn reads all of output, spends work on each read, and returns how long that took.
func takeIn(t *testing.T, output io.Reader, want []byte, work time.Duration) time.Duration {
	began, buffer := time.Now(), make([]byte, 4*floodSlice)
	var got []byte
	for {
		n, err := output.Read(buffer)
		if err != nil {
			break
		}
		got = append(got, buffer[:n]...)
		time.Sleep(work)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
	return time.Since(began)
}

func TestFloodsShareTheirCoresAndHoldUpNoOtherOutput(t *testing.T) {
	t.Parallel()
	const reads, work = 50, 2 * time.Millisecond
	flood := bytes.Repeat([]byte("line"), reads*floodSlice/4)
	for _, test := range []struct{ floods, cores, slowdown int }{{1, 1, 1}, {10, 1, 10}, {10, 2, 5}, {3, 4, 1}} {
		synctest.Test(t, func(t *testing.T) {
			shared, began := &throttle{cores: test.cores}, time.Now()
			var floods sync.WaitGroup
			for range test.floods {
				floods.Go(func() { takeIn(t, shared.reader(bytes.NewReader(flood)), flood, work) })
			}
			trickle := shared.reader(iotest.OneByteReader(bytes.NewReader(flood[:reads])))
			if took := takeIn(t, trickle, flood[:reads], work); took != reads*work {
				t.Errorf("%+v: a trickle took %v", test, took)
			}
			floods.Wait()
			if took, want := time.Since(began), reads*work*time.Duration(test.slowdown); took < want || took > want+want/10 {
				t.Errorf("%+v: the floods took %v, want %v", test, took, want)
			}
		})
	}
}
