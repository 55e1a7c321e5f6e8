package runlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// ReadLog returns up to limit bytes of the log's JSON lines from offset, and the
// offset to go on from. The content is empty only at the end of what has been written.
//
// It never cuts a character, and leaves out an unfinished last line. A dropped middle
// reads as one chunk on the stream "system". That chunk, or a single character, is
// returned whole even if limit is smaller. Before there is a log the error is fs.ErrNotExist.
func ReadLog(dir string, offset, limit int64) (content string, next int64, err error) {
	if offset < 0 || limit < 1 {
		return "", 0, fault.New(fault.Invalid, "A log is read from an offset of 0 or more, at least one byte at a time.")
	}
	segments, err := segmentsFrom(dir, logName, offset)
	if err != nil {
		return "", 0, err
	}
	var page []byte
	next = offset
	for _, segment := range segments {
		lines, err := segment.lines()
		if err != nil {
			return "", 0, err
		}
		if len(lines) == 0 || next >= segment.start+int64(len(lines)) {
			continue
		}
		if next < segment.start {
			mark := gapMark(segment.start-next, lines)
			if len(page) > 0 && int64(len(page)+len(mark)) > limit {
				break
			}
			page, next = append(page, mark...), segment.start
		}
		rest := lines[next-segment.start:]
		start, end := characterRange(rest, limit-int64(len(page)), len(page) == 0)
		page, next = append(page, rest[start:end]...), next+int64(end)
		if end < len(rest) {
			break
		}
	}
	return string(page), next, nil
}

// characterRange returns the bounds of the first whole characters of text that fit in room.
func characterRange(text []byte, room int64, atLeastOne bool) (start, end int) {
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	end = start + int(min(max(room, 0), int64(len(text)-start)))
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	if end == start && atLeastOne {
		_, width := utf8.DecodeRune(text[start:])
		end += width
	}
	return start, end
}

// gapMark returns the line that stands for what was dropped just before following.
func gapMark(dropped int64, following []byte) []byte {
	var first Chunk
	_ = json.NewDecoder(bytes.NewReader(following)).Decode(&first) // It only lends its time and place.
	return fmt.Appendf(nil,
		`{"ts":%q,"stream":"system","chunk":"\n[%d bytes were dropped here, because the log grew too long]\n","seq":%d}`+"\n",
		first.TS, dropped, first.Seq-1)
}

// pageBytes ends a page of a transcript, whose entries can be hundreds of kilobytes each.
const pageBytes = 8 << 20

// ReadTranscript returns the entries after afterSeq: all if limit is 0, and otherwise at most limit
// and about pageBytes. So only an empty page shows the end.
// Entries that were dropped or could not be written read as one notice.
// Before there is a transcript the error is fs.ErrNotExist.
func ReadTranscript(dir string, afterSeq int64, limit int) ([]Entry, error) {
	segments, err := segmentsFrom(dir, transcriptName, afterSeq)
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	last, size := max(afterSeq, 0), 0
	for _, segment := range segments {
		lines, err := segment.lines()
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(lines) {
			var entry Entry
			if peekSeq(line) <= last || json.Unmarshal(line, &entry) != nil {
				continue
			}
			if missing := entry.Seq - last - 1; missing > 0 {
				entries = append(entries, gapNotice(missing, entry))
			}
			entries, last = append(entries, entry), entry.Seq
			if size += len(line); limit > 0 && (len(entries) >= limit || size >= pageBytes) {
				return entries[:min(len(entries), limit)], nil
			}
		}
	}
	return entries, nil
}

// peekSeq reads Entry's first field without decoding the line, or gives 0 for a damaged one.
func peekSeq(line []byte) int64 {
	digits, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"seq":`)), []byte(","))
	seq, _ := strconv.ParseInt(string(digits), 10, 64)
	return seq
}

func gapNotice(missing int64, following Entry) Entry {
	text := fmt.Sprintf("Part of the transcript was dropped here (steps missing: %d).", missing)
	return Entry{Seq: following.Seq - 1, At: following.At, Event: adapter.Event{Kind: adapter.KindNotice, Text: text}}
}
