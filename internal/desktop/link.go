package desktop

import (
	"regexp"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// taskLink allows what programs add to a link that they pass on: a slash, a query or a fragment.
var taskLink = regexp.MustCompile(`(?i)^` + programName + `:/{0,3}task/(([a-z0-9]+)-[0-9]+)/?(?:[?#].*)?$`)

// IsLink reports whether an argument is in the app's own scheme.
func IsLink(argument string) bool {
	return strings.HasPrefix(strings.ToLower(argument), programName+":")
}

// pageOfLink returns the page that a link leads to, or "" for a link to the app as a whole.
// Any web page can send a link, so it only ever chooses a task to look at.
func pageOfLink(link string) (string, error) {
	if link == "" || strings.EqualFold(strings.TrimRight(link, "/"), programName+":") {
		return "", nil
	}
	parts := taskLink.FindStringSubmatch(link)
	if parts == nil {
		return "", fault.New(fault.Invalid, "%q names no task. A link to one looks like %s://task/ACM-12.", text.Clip(link, 100), programName)
	}
	return taskPage(strings.ToUpper(parts[2]), strings.ToUpper(parts[1])), nil
}

func taskPage(prefix, identifier string) string { return "/" + prefix + "/issues/" + identifier }
