package gateway

const (
	// Deep enough for response.usage.input_tokens_details, the deepest object that is read.
	outlineDepth = 4
	// Deep enough for choices[].delta.tool_calls[].function.
	chunkDepth       = 7
	outlineStringMax = 2 << 10
	outlineMax       = 64 << 10
	// A longer string without a space is an image or a signature, whose size says nothing
	// about tokens.
	longestWord = 4 << 10
)

// outline reduces a JSON object of any size, fed in pieces, to a small one that still has its
// counts and names: arrays and deep objects are emptied, and long strings shortened.
// Input that is not JSON gives an outline that is not JSON either.
type outline struct {
	// ofChunk keeps arrays too, which is where an event of a chat completion has its text.
	ofChunk bool

	kept []byte
	// closed says that the outermost value has ended. What follows it is ignored.
	closed bool

	depth int
	// emptying is the depth of the value whose contents are being dropped, or 0.
	emptying int

	inString  bool
	shortened bool
	spaced    bool
	length    int64
	// escape is how many bytes of an escape sequence may still follow.
	escape int
	// earlierText is the size of the text in the strings that have ended.
	earlierText int64
}

func (o *outline) reset() { *o = outline{ofChunk: o.ofChunk, kept: o.kept[:0]} }

func (o *outline) empties(opening byte) bool {
	if o.ofChunk {
		return o.depth > chunkDepth
	}
	return opening == '[' || o.depth > outlineDepth
}

func (o *outline) write(piece []byte) {
	for _, b := range piece {
		if o.closed {
			return
		}
		if o.inString {
			o.writeInString(b)
			continue
		}
		switch b {
		case ' ', '\t', '\r', '\n':
		case '"':
			o.inString, o.shortened, o.spaced = true, false, false
			o.keep(b)
		case '{', '[':
			o.keep(b)
			o.depth++
			if o.emptying == 0 && o.empties(b) {
				o.emptying = o.depth
			}
		case '}', ']':
			if o.emptying == o.depth {
				o.emptying = 0
			}
			o.depth--
			o.keep(b)
			o.closed = o.depth == 0
		default:
			o.keep(b)
		}
	}
}

func (o *outline) writeInString(b byte) {
	const afterBackslash, hexDigits = 5, 4
	switch {
	case o.escape == afterBackslash && b == 'u':
		o.escape = hexDigits
	case o.escape == afterBackslash:
		o.escape = 0
	case o.escape > 0:
		o.escape--
	case b == '"':
		o.earlierText, o.length, o.inString = o.textBytes(), 0, false
		o.keep(b)
		return
	default:
		// A string is shortened only between escape sequences.
		o.shortened = o.length >= outlineStringMax
		o.spaced = o.spaced || b == ' ' || b >= 0x80
		if b == '\\' {
			o.escape = afterBackslash
		}
	}
	o.length++
	if !o.shortened {
		o.keep(b)
	}
}

func (o *outline) keep(b byte) {
	if o.emptying == 0 && len(o.kept) < outlineMax {
		o.kept = append(o.kept, b)
	}
}

// textBytes is the size of all the text seen, kept or not.
func (o *outline) textBytes() int64 {
	if o.length > longestWord && !o.spaced {
		return o.earlierText
	}
	return o.earlierText + o.length
}
