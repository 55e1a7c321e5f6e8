package signin

import (
	"net/url"
	"regexp"
	"strings"
)

const mostLineBytes = 16 << 10

var (
	hyperlink  = regexp.MustCompile(`\x1b\]8;[^;\x07\x1b]*;([^\x07\x1b]+)(?:\x07|\x1b\\)`)
	cursorMove = regexp.MustCompile(`\x1b\[\d*[CG]`)
	escape     = regexp.MustCompile(`\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]|[\x00-\x08\x0b-\x1f\x7f]`)
	userCode   = regexp.MustCompile(`^[A-Z0-9]{4,}-[A-Z0-9]{4,}$`)
	failure    = regexp.MustCompile(`^(?:Couldn't log in|Login failed|Error logging in[a-z ]*): (.+)`)
	// opaque is anything long enough to be a credential.
	opaque = regexp.MustCompile(`[\w+=#-]{24,}`)
)

// screen reads a terminal's output. It holds the unfinished line and what it has learnt.
type screen struct {
	line []byte
	// link is the sign-in page, and code is what to type there.
	link, code string
	// prompts counts the times that the program has asked for a code.
	prompts  int
	prompted bool
	// complaint is the program's last word on what is wrong.
	complaint string
}

func (s *screen) read(output []byte) {
	for _, b := range output {
		if b == '\n' {
			s.readLine(string(s.line))
			s.line, s.prompted = s.line[:0], false
		} else if len(s.line) < mostLineBytes {
			s.line = append(s.line, b)
		}
	}
	// A prompt ends no line.
	if !s.prompted && strings.HasPrefix(plain(string(s.line)), "Paste code") && strings.HasSuffix(plain(string(s.line)), ">") {
		s.prompts, s.prompted = s.prompts+1, true
	}
}

func (s *screen) readLine(raw string) {
	line := plain(raw)
	if match := failure.FindStringSubmatch(line); match != nil {
		s.complaint = match[1]
		return
	}
	if s.link != "" {
		// What follows a prompt is the echo of the user's own typing.
		if s.prompts == 0 && userCode.MatchString(line) {
			s.code = line
		}
		return
	}
	candidate := line
	if match := hyperlink.FindStringSubmatch(raw); match != nil {
		candidate = match[1]
	} else if _, address, found := strings.Cut(line, "visit: "); found {
		candidate = address
	}
	if address, err := url.Parse(candidate); err == nil && address.Scheme == "https" && address.Host != "" && !strings.Contains(candidate, " ") {
		s.link, s.complaint = candidate, ""
	} else if line != "" {
		s.complaint = line
	}
}

// plain returns a line as the terminal would show it.
func plain(line string) string {
	return strings.Join(strings.Fields(escape.ReplaceAllString(cursorMove.ReplaceAllString(line, " "), "")), " ")
}

// quote returns a sentence, with a space before it, that gives the last line of a program's output.
func quote(output string) string {
	const mostRunes = 300
	output = strings.TrimSpace(output)
	last := []rune(opaque.ReplaceAllString(plain(output[strings.LastIndexByte(output, '\n')+1:]), "…"))
	if len(last) == 0 {
		return ""
	}
	return " It said: " + string(last[:min(len(last), mostRunes)])
}
