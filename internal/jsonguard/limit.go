// Package jsonguard refuses JSON that would cost too much to decode, or that could be read in two ways.
package jsonguard

import "github.com/paperclip-desktop/paperclip-desktop/internal/fault"

const maxDepth = 64

// Limit is a number of thousands of values. A size does not bound the cost: once decoded, a value of a
// few bytes can take a few hundred.
type Limit int

// Each limit lets decoded values take about as much memory as the longest text of its kind.
const (
	// Request is for a body of up to 10 MB.
	Request Limit = 50
	// Bulk is for a line, or a package inside a request, of up to 64 MB.
	Bulk Limit = 250
)

// Check bounds both depth and values. The document need not be valid.
func (l Limit) Check(document []byte) error {
	depth, values := measure(document)
	if depth > maxDepth {
		return fault.New(fault.Invalid, "JSON can be nested at most %d deep.", maxDepth)
	}
	return l.refusal(values)
}

// CheckValues allows any depth, and does not read a short document.
func (l Limit) CheckValues(document []byte) error {
	if l.refusal(len(document)) == nil {
		return nil
	}
	_, values := measure(document)
	return l.refusal(values)
}

func (l Limit) refusal(values int) error {
	if values > int(l)*1000 {
		return fault.New(fault.TooLarge, "JSON can hold at most %d,000 values here.", l)
	}
	return nil
}

// measure counts objects and arrays as values, and members' names as none.
func measure(document []byte) (deepest, values int) {
	var depth int
	var quoted bool
	// due is set where a value, or a member with one, must come next.
	due := true
	for i := 0; i < len(document); i++ {
		c := document[i]
		if quoted {
			if c == '\\' {
				i++
			}
			quoted = c != '"'
			continue
		}
		if c <= ' ' {
			continue
		}
		closes, opens := c == '}' || c == ']', c == '{' || c == '['
		if due && !closes {
			values++
		}
		due, quoted = opens || c == ',', c == '"'
		if opens {
			depth++
			deepest = max(deepest, depth)
		} else if closes {
			depth--
		}
	}
	return deepest, values
}
