package column_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

func TestATimeIsWrittenWithThreeDigitsOfMilliseconds(t *testing.T) {
	t.Parallel()
	for moment, want := range map[column.Time]string{
		0: "1970-01-01T00:00:00.000Z", -1: "1969-12-31T23:59:59.999Z",
		1_700_000_000_012: "2023-11-14T22:13:20.012Z", 1_700_000_000_340: "2023-11-14T22:13:20.340Z",
	} {
		if got, err := moment.MarshalText(); string(got) != want || err != nil {
			t.Errorf("%d is %s (%v), want %s", moment, got, err, want)
		}
	}
}
