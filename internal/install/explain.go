package install

import (
	"regexp"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

var (
	npmCode   = regexp.MustCompile(`(?m)^npm (?:error|ERR!) code (\S+)`)
	npmPrefix = regexp.MustCompile(`^npm (?:error|ERR!) ?`)
	// npmNoise is a line of npm's report that says nothing of the cause.
	npmNoise = regexp.MustCompile(`^(?:code|errno|syscall|path|command|A complete log) `)
)

// explain words npm's report of a failure.
func (j job) explain(stderr string) error {
	if code := codeIn(stderr); code == "ENOSPC" || code == "EDQUOT" {
		return fault.New(fault.Unavailable, "The disk is full. %s needs about %d MB to install.", j.program.Name, j.program.InstallBytes/1e6)
	}
	return ExplainNPM(j.program.Name, j.program.Package+" "+j.program.Version, stderr)
}

func codeIn(stderr string) string {
	if match := npmCode.FindStringSubmatch(stderr); match != nil {
		return match[1]
	}
	return ""
}

// ExplainNPM words a failure to install name, which the registry knows as release.
func ExplainNPM(name, release, stderr string) error {
	switch codeIn(stderr) {
	case "ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT", "ENETUNREACH", "EHOSTUNREACH", "ERR_SOCKET_TIMEOUT":
		return fault.New(fault.Unavailable, "npm could not reach its registry. Check your connection and try again.")
	case "E404", "ETARGET":
		return fault.New(fault.Unavailable, "The registry that your npm uses does not have %s.", release)
	case "E401", "E403":
		return fault.New(fault.Unavailable, "The registry that your npm uses refused to give %s. Check npm's sign-in.", release)
	default:
		return fault.New(fault.Unavailable, "npm could not install %s.%s", name, quote(stderr))
	}
}

// quote returns a sentence, with a space before it, that gives the start of a program's complaint.
func quote(output string) string {
	const mostRunes = 300
	var words []string
	for line := range strings.Lines(output) {
		if line = npmPrefix.ReplaceAllString(line, ""); !npmNoise.MatchString(line) {
			words = append(words, strings.Fields(line)...)
		}
	}
	said := []rune(strings.Join(words, " "))
	if len(said) == 0 {
		return ""
	}
	if len(said) > mostRunes {
		said = append(said[:mostRunes], '…')
	}
	return " It said: " + string(said)
}
