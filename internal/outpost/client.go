package outpost

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// maxPreamble is how much a login script may print before the greeting.
	maxPreamble = 64 << 10
	// maxFrameBytes leaves room for the largest manifest.
	maxFrameBytes = 256 << 20
	maxFileBytes  = 32 << 20
)

// ErrLinkLost is what every call gets once the link has closed or gone silent.
var ErrLinkLost = fault.New(fault.Unavailable, "The connection was lost.").WithCode(environment.CodeUnreachable)

// Client is the app's end. It trusts nothing that comes back.
type Client struct {
	Info    Info
	session *yamux.Session
	series  string
}

var _ environment.Environment = (*Client)(nil)

// Connect takes over a link to an outpost that was given the same patience. ctx bounds the start only.
func Connect(ctx context.Context, link io.ReadWriteCloser, patience time.Duration) (*Client, error) {
	link = abandonable(link)
	silent := time.AfterFunc(patience, func() { _ = link.Close() })
	keep := context.AfterFunc(ctx, func() { _ = link.Close() })
	defer keep()
	buffered := bufio.NewReader(link)
	err := awaitGreeting(buffered)
	silent.Stop()
	c := &Client{}
	if err == nil {
		c.session, err = yamux.Client(runnerd.Link{ReadCloser: io.NopCloser(buffered), WriteCloser: link}, sessionConfig(patience))
	}
	var answered reply
	if err == nil {
		answered, err = c.call(ctx, request{Op: opHello}, nil, nil)
	}
	if err != nil {
		_ = link.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	c.Info = answered.Info
	return c, nil
}

func awaitGreeting(link *bufio.Reader) error {
	var said []byte
	for len(said) < maxPreamble {
		line, err := link.ReadSlice('\n')
		if version, greets := bytes.CutPrefix(bytes.TrimSpace(line), []byte(greeting)); greets && string(version) == protocolVersion {
			return nil
		} else if greets {
			return fault.New(fault.Refused, "%s there speaks the protocol %q, and the app speaks %s.", runnerd.Program, text.Clip(string(version), 20), protocolVersion)
		}
		if said = append(said, line...); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	if last := text.Line(string(said[max(len(said)-300, 0):]), 300); last != "" {
		return fault.New(fault.Refused, "%s did not start there. The shell said: %s", runnerd.Program, text.Sentence(last))
	}
	return ErrLinkLost
}

// Close ends the link, and so whatever still runs there.
func (c *Client) Close() { _ = c.session.Close() }

// Lost reports whether the link has closed or gone silent.
func (c *Client) Lost() bool { return c.session.IsClosed() }

// Listener gives the connections that programs there make to Info.Origin.
func (c *Client) Listener() net.Listener { return c.session }

// TakeOver returns once no process is left there of the earlier runs in a series, which is a plain
// file name. They may not have noticed yet that their link is gone. What Start starts from then on is in that series.
func (c *Client) TakeOver(ctx context.Context, series string) error {
	c.series = series
	_, err := c.call(ctx, request{Op: opTakeOver, Series: series}, nil, nil)
	return err
}

// Start implements environment.Environment.
func (c *Client) Start(ctx context.Context, spec environment.Spec) (environment.Process, error) {
	stream, err := c.session.OpenStream()
	if err != nil || gob.NewEncoder(stream).Encode(request{Op: opSupervise, Series: c.series}) != nil {
		return nil, ErrLinkLost
	}
	process, err := runnerd.Start(ctx, abandonable(stream), spec)
	if err != nil && c.Lost() {
		err = ErrLinkLost
	}
	if err != nil {
		return nil, err
	}
	return process, nil
}

// call sends what upload writes, and then has download read what comes back. Either may be nil.
func (c *Client) call(ctx context.Context, asked request, upload func(io.Writer) error, download func(io.Reader) error) (reply, error) {
	stream, err := c.session.OpenStream()
	if err != nil {
		return reply{}, ErrLinkLost
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { _ = stream.SetDeadline(time.Now()) })()
	out := bufio.NewWriterSize(stream, 128<<10)
	if err = gob.NewEncoder(out).Encode(asked); err == nil && upload != nil {
		err = upload(out)
	}
	if err == nil {
		err = cmp.Or(out.Flush(), stream.Close())
	}
	in := newDownload(stream)
	if err == nil && download != nil {
		err = download(in)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, in)
	}
	switch {
	case err == nil:
		return *in.reply, nil
	case ctx.Err() != nil:
		return reply{}, context.Cause(ctx)
	case c.Lost():
		return reply{}, ErrLinkLost
	default:
		return reply{}, err
	}
}

// downloadReader ends with io.EOF only after a reply that reports no failure.
type downloadReader struct {
	limit   *io.LimitedReader
	decoder *gob.Decoder
	unread  []byte
	reply   *reply
}

func newDownload(stream io.Reader) *downloadReader {
	limit := &io.LimitedReader{R: stream}
	return &downloadReader{limit: limit, decoder: gob.NewDecoder(limit)}
}

func (d *downloadReader) Read(buffer []byte) (int, error) {
	for len(d.unread) == 0 && d.reply == nil {
		var next frame
		if d.limit.N = maxFrameBytes; d.decoder.Decode(&next) != nil {
			return 0, ErrLinkLost
		}
		d.unread, d.reply = next.Data, next.Reply
	}
	switch {
	case len(d.unread) > 0:
		n := copy(buffer, d.unread)
		d.unread = d.unread[n:]
		return n, nil
	case d.reply.Missing:
		return 0, syscall.ENOENT
	case d.reply.Failure != "":
		return 0, fault.New(fault.Refused, "%s", text.Line(d.reply.Failure, 1000))
	default:
		return 0, io.EOF
	}
}

// Provide returns the path of a program there, which it installs if need be. A relative command is
// looked for in folder. notice is told of an install.
func (c *Client) Provide(ctx context.Context, program Program, folder string, notice func(string)) (string, error) {
	answered, err := c.call(ctx, request{Op: opProvide, Program: program, Folder: folder}, nil, func(in io.Reader) error {
		said := make([]byte, 300)
		if n, _ := in.Read(said); n > 0 {
			notice(strings.ToValidUTF8(string(said[:n]), ""))
		}
		return nil
	})
	return answered.Path, err
}

// Files is an adapter.Workspace there.
type Files struct {
	Client *Client
	Folder string
}

// ReadFile returns the bytes of a regular file.
func (f Files) ReadFile(ctx context.Context, path string) (content []byte, err error) {
	_, err = f.Client.call(ctx, request{Op: opRead, Folder: f.Folder, Path: path}, nil, func(in io.Reader) (err error) {
		if content, err = io.ReadAll(io.LimitReader(in, maxFileBytes+1)); len(content) > maxFileBytes {
			return errors.New("it is too large")
		}
		return err
	})
	return content, err
}

// WriteFile replaces a file in one step.
func (f Files) WriteFile(ctx context.Context, path string, content []byte) error {
	asked := request{Op: opWrite, Folder: f.Folder, Path: path, Manifest: mirror.Manifest{path: {Size: int64(len(content))}}}
	_, err := f.Client.call(ctx, asked, func(out io.Writer) error { _, err := out.Write(content); return err }, nil)
	return err
}
