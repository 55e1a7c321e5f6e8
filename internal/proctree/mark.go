package proctree

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
)

const markVariable = "PAPERCLIP_PROCESS_MARK"

// Mark is a label that a process hands down to its descendants, by which they are known
// after every ancestor is gone. It is no secret. The zero Mark labels nothing.
type Mark uint64

// NewMark derives a mark from a name that nothing else on the computer uses.
func NewMark(name string) Mark {
	sum := sha256.Sum256([]byte(name))
	// Large, yet positive as an int64, so that it can pass for a resource limit.
	return Mark(binary.BigEndian.Uint64(sum[:])>>2 | 1<<62)
}

// Variable returns the NAME=value entry that puts the mark in an environment.
func (m Mark) Variable() string {
	return markVariable + "=" + strconv.FormatUint(uint64(m), 10)
}

func (m Mark) among(marks []Mark) bool { return m != 0 && slices.Contains(marks, m) }

// markIn finds the mark among NUL-separated entries.
func markIn(environ []byte) Mark {
	for entry := range bytes.SplitSeq(environ, []byte{0}) {
		if value, ok := bytes.CutPrefix(entry, []byte(markVariable+"=")); ok {
			return parseMark(string(value))
		}
	}
	return 0
}

func parseMark(text string) Mark {
	number, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0
	}
	return Mark(number)
}
