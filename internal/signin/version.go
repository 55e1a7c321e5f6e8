package signin

import (
	"context"
	"regexp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Version asks the program for its version, such as 2.1.358.
func (p Program) Version(ctx context.Context) (string, error) {
	stdout, stderr, err := p.ask(ctx, []string{"--version"})
	if fault.KindOf(err) != fault.Internal {
		return "", err
	}
	version := versionNumber.FindString(stdout)
	if err != nil || version == "" {
		return "", fault.New(fault.Unavailable, "%s did not give its version.%s", vendors[p.Provider].name, quote(stderr))
	}
	return version, nil
}
