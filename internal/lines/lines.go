// Package lines reads another program's output line by line, in bounded memory.
package lines

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

// ErrTooLong stands for a line that is past the limit. It comes as soon as that is known.
var ErrTooLong = errors.New("the line is too long")

// Reader holds on to no more memory than the line that it is reading.
type Reader struct {
	in    *bufio.Reader
	limit int
	// skipping is set within a line that was too long.
	skipping bool
}

// NewReader takes lines of at most limit bytes, without their endings.
func NewReader(in io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReaderSize(in, min(limit/8, 64<<10)), limit: limit}
}

// Next returns a line without its "\n", valid until the next call. The last needs no ending, and one
// that a failure cuts short comes with the error. After ErrTooLong it goes on with the line that follows.
func (r *Reader) Next() ([]byte, error) {
	var long []byte
	for {
		piece, err := r.in.ReadSlice('\n')
		if err == nil {
			piece = piece[:len(piece)-1]
		}
		more := errors.Is(err, bufio.ErrBufferFull)
		switch size := len(long) + len(piece); {
		case r.skipping && (more || err == nil):
			r.skipping = more
			continue
		case r.skipping:
			return nil, err
		case size > r.limit:
			r.skipping = more
			return nil, ErrTooLong
		case more:
			if size > cap(long) {
				// append alone would grow a long line in small steps, and leave several times its size behind.
				long = slices.Grow(long, min(len(long), r.limit-len(long)))
			}
			long = append(long, piece...)
			continue
		case errors.Is(err, io.EOF) && size > 0:
			err = nil
		}
		if long == nil {
			return piece, err
		}
		return append(long, piece...), err
	}
}
