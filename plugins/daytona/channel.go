package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// A raw terminal carries any bytes, but Daytona never holds its output back: it drops a reader that
// is 256 messages behind, and what is unsent when the shell ends. So channelScript, in a second
// terminal, lets the command's output through in batches, and only as the earlier ones are read.
//
//go:embed channel.sh
var channelScript string

const (
	// Two batches of 30 writes are under Daytona's limit even if each write becomes four messages.
	batchesInFlight = 2
	rawMode         = "stty raw -echo -iexten || exit\n"
	// stopGrace is how long a command has to end by itself once its input has.
	stopGrace = 3 * time.Second
)

type channel struct {
	data, pace *pty
	// exited is closed when the command has ended or the link is lost.
	exited chan struct{}
	close  func() error

	mu sync.Mutex
	// batchEnds are the positions in the output at which the batches end that are sent and not yet read.
	batchEnds  []int64
	sent, read int64
	drained    bool
	exitCode   *int
}

func (d driver) openChannel(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.ChannelRequest) (pluginsdk.Channel, error) {
	command := commandLine(request.Command...)
	if len(request.Command) == 0 || strings.ContainsRune(command, 0) {
		return nil, errors.New("A channel needs a command, with no NUL character.")
	}
	return step(ctx, d, request.Config, func(ctx context.Context, c client) (pluginsdk.Channel, error) {
		ctx, cancel := within(ctx, openLimit)
		defer cancel()
		box, err := c.toolbox(ctx, request.ProviderLeaseID)
		if err != nil {
			return nil, err
		}
		data, err := box.openPTY(ctx, rawMode+sayReady+"\nexec sleep 2147483647")
		if err != nil {
			return nil, err
		}
		pace, err := box.openPTY(ctx, fmt.Sprintf("%sdevice=%s\nset -- %s\n%s\n%s", rawMode, commandLine(data.device), command, sayReady, channelScript))
		if err != nil {
			_ = data.Close() // The first error is the one to tell.
			return nil, err
		}
		open := &channel{data: data, pace: pace, exited: make(chan struct{})}
		open.close = sync.OnceValue(open.shutDown)
		go data.keepAwake()
		go open.follow()
		return open, nil
	})
}

// follow reads what channelScript reports. Once that is lost no more output can come, so it ends the reads.
func (c *channel) follow() {
	announceExit := sync.OnceFunc(func() { close(c.exited) })
	defer announceExit()
	defer c.data.end()
	for range batchesInFlight {
		c.allowBatch()
	}
	for {
		var word string
		var number int
		if _, err := fmt.Fscanln(c.pace.output, &word, &number); err != nil {
			return
		}
		c.advance(func() {
			switch {
			case word == "exit":
				c.exitCode = &number
				announceExit()
			case number == 0:
				c.drained = true
			default:
				c.sent += int64(number)
				c.batchEnds = append(c.batchEnds, c.sent)
			}
		})
	}
}

func (c *channel) allowBatch() {
	_, _ = c.pace.Write([]byte("\n")) // A link that is lost shows in follow.
}

// advance makes a change, allows a new batch for each that is now read, and ends the reads after the last.
func (c *channel) advance(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	for ; len(c.batchEnds) > 0 && c.batchEnds[0] <= c.read; c.batchEnds = c.batchEnds[1:] {
		c.allowBatch()
	}
	if c.finished() {
		c.data.end()
	}
}

func (c *channel) finished() bool { return c.drained && c.exitCode != nil && c.read >= c.sent }

func (c *channel) Read(buffer []byte) (int, error) {
	n, err := c.data.output.Read(buffer)
	c.advance(func() { c.read += int64(n) })
	return n, err
}

func (c *channel) Write(data []byte) (int, error) { return c.data.Write(data) }

// Wait gives a code only if all the output has arrived.
func (c *channel) Wait() *int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.finished() {
		return nil
	}
	return c.exitCode
}

func (c *channel) Stop() error  { return c.close() }
func (c *channel) Close() error { return c.close() }

// shutDown ends the command's input by removing the terminal that it reads, and then kills what is left.
func (c *channel) shutDown() error {
	grace := time.After(stopGrace)
	err := c.data.Close()
	select {
	case <-c.exited:
	case <-grace:
	}
	return errors.Join(err, c.pace.Close())
}
