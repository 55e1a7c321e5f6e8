package outpost

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Machine is another computer, reached through its POSIX shell. An error of either method that may
// pass by itself has the code environment.CodeUnreachable.
type Machine interface {
	// Run returns a script's standard output. stdin is text. A script that fails is a fault with its complaint.
	Run(ctx context.Context, script, stdin string) (string, error)
	// Open starts a script and returns its standard input and output, which must carry any bytes.
	// Closing them must end the script's input. ctx bounds the start only.
	Open(ctx context.Context, script string) (io.ReadWriteCloser, error)
}

// Launch says how to start an outpost.
type Launch struct {
	Machine Machine
	// Base is a folder there. A relative one is under the user's home.
	Base string
	// Binary returns paperclip-runnerd for Linux on a GOARCH.
	Binary   func(arch string) ([]byte, error)
	Patience time.Duration
	Notice   func(string)
}

// Quote makes text one word for a POSIX shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

var (
	// The marks stand out from whatever a login script prints.
	platformLine  = regexp.MustCompile(`paperclip-platform (\S+) (\S+)`)
	architectures = map[string]string{"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64"}
)

// Start puts paperclip-runnerd on the machine, unless the very same file is there, and connects to it.
func (l Launch) Start(ctx context.Context) (*Client, error) {
	program := Quote(path.Join(l.Base, "bin", runnerd.Program))
	// Relative paths then mean the same however the machine starts its shells.
	const atHome = "cd 2>/dev/null; "
	said, err := l.Machine.Run(ctx, atHome+`echo "paperclip-platform $(uname -sm)"; sha256sum 2>/dev/null <`+program+` && test -x `+program+` && echo paperclip-runs; true`, "")
	if err != nil {
		return nil, err
	}
	platform := platformLine.FindStringSubmatch(said)
	if platform == nil {
		return nil, fault.New(fault.Refused, "The shell there did not say what computer it is. It said: %q", text.Line(said, 200))
	}
	if platform[1] != "Linux" || architectures[platform[2]] == "" {
		return nil, fault.New(fault.Refused, "That computer is %s, and agents can be run only on Linux, on x86-64 or ARM64.", text.Line(platform[1]+" on "+platform[2], 100))
	}
	binary, err := l.Binary(architectures[platform[2]])
	if err != nil {
		return nil, err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(binary)); !strings.Contains(said, sum) || !strings.Contains(said, "paperclip-runs") {
		l.Notice("Uploading " + runnerd.Program + "…")
		if err := l.upload(ctx, atHome, program, binary, sum); err != nil {
			return nil, err
		}
	}
	link, err := l.Machine.Open(ctx, fmt.Sprintf("%sexec %s %s %s %s 2>&1", atHome, program, Flag, Quote(l.Base), l.Patience))
	if err != nil {
		return nil, err
	}
	return Connect(ctx, link, l.Patience)
}

// upload sends the file as text, since some machines take no other input, and puts it in place only if it arrived whole.
func (l Launch) upload(ctx context.Context, prelude, program string, binary []byte, sum string) error {
	var packed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if err != nil {
		return err
	}
	_, err = compressor.Write(binary)
	if err := errors.Join(err, compressor.Close()); err != nil {
		return err
	}
	script := prelude + `set -e; umask 077; mkdir -p ` + Quote(path.Join(l.Base, "bin")) + `; draft=` + program + `.$$; trap 'rm -f "$draft"' EXIT
base64 -d | gzip -d >"$draft"
case $(sha256sum <"$draft") in ` + sum + `*) ;; *) echo "` + runnerd.Program + ` did not arrive whole." >&2; exit 1;; esac
chmod 700 "$draft"; mv -f "$draft" ` + program
	_, err = l.Machine.Run(ctx, script, base64.StdEncoding.EncodeToString(packed.Bytes())+"\n")
	return err
}
