package runlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// One reading of a transcript's end stops at whichever of these it reaches first.
const (
	endEntries = 1000
	endBytes   = 1 << 20
)

// ReadTranscriptEnd returns the last entries that lie between afterSeq and beforeSeq, oldest first.
// A beforeSeq of 0 sets no bound. Its cost does not grow with the transcript. Gaps and errors are as in ReadTranscript.
func ReadTranscriptEnd(dir string, afterSeq, beforeSeq int64) ([]Entry, error) {
	beforeSeq = cmp.Or(beforeSeq, math.MaxInt64)
	lines, cutShort, err := lastLines(dir, afterSeq, beforeSeq)
	if err != nil {
		return nil, err
	}
	last := afterSeq
	if cutShort {
		last = peekSeq(lines[len(lines)-1]) - 1
	}
	entries := []Entry{}
	for _, line := range slices.Backward(lines) {
		var entry Entry
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		if missing := entry.Seq - last - 1; missing > 0 {
			entries = append(entries, gapNotice(missing, entry))
		}
		if last = entry.Seq; last < beforeSeq {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// lastLines returns lines newest first. That of beforeSeq is among them, since it shows a gap just before it.
func lastLines(dir string, afterSeq, beforeSeq int64) (lines [][]byte, cutShort bool, err error) {
	segments, err := segmentsFrom(dir, transcriptName, afterSeq)
	if err != nil {
		return nil, false, err
	}
	var count, size int
	for _, segment := range slices.Backward(segments) {
		if segment.start > beforeSeq {
			continue
		}
		rest, err := segment.lines()
		if err != nil {
			return nil, false, err
		}
		for len(rest) > 0 {
			start := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			line, seq := rest[start:], peekSeq(rest[start:])
			rest = rest[:start]
			switch {
			case seq == 0 || seq > beforeSeq:
				continue
			case seq <= afterSeq:
				return lines, false, nil
			case count >= endEntries || size >= endBytes:
				return lines, true, nil
			case seq < beforeSeq:
				count, size = count+1, size+len(line)
			}
			lines = append(lines, line)
		}
	}
	return lines, false, nil
}
