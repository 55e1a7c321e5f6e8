package lines_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/paperclip-desktop/paperclip-desktop/internal/lines"
)

func TestEachLineComesOnceWhateverItsLengthAndEnding(t *testing.T) {
	t.Parallel()
	full := strings.Repeat("x", 40)
	for _, c := range []struct {
		in   string
		end  error
		want string
	}{
		{"a\n\n" + full, io.EOF, "1 0 40 0:EOF"},
		{full + "\n" + full + "x\na\n", io.EOF, "40 long 1 0:EOF"},
		{full + full + "\na\n" + full + full, io.EOF, "long 1 long 0:EOF"},
		{"a\n" + full, io.ErrClosedPipe, "1 40:" + io.ErrClosedPipe.Error()},
	} {
		reader := lines.NewReader(io.MultiReader(strings.NewReader(c.in), iotest.ErrReader(c.end)), len(full))
		var got strings.Builder
		for ended := false; !ended; {
			switch line, err := reader.Next(); {
			case errors.Is(err, lines.ErrTooLong):
				got.WriteString("long ")
			case err == nil:
				fmt.Fprint(&got, len(line), " ")
			default:
				fmt.Fprint(&got, len(line), ":", err)
				ended = true
			}
		}
		if got.String() != c.want {
			t.Errorf("%q gave %s, want %s", c.in, got.String(), c.want)
		}
	}
}
