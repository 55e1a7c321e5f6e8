// Package outpost is what paperclip-runnerd does on another computer, and the app's end of the link to it.
//
// The link is any ordered byte stream. The outpost writes one line with its protocol version, and
// the rest is a yamux session. The app opens a stream for each request: it sends a request as gob,
// then any upload as plain bytes, and gets frames, of which the last has the reply. The outpost
// opens a stream for each connection to its loopback port, and those lead to the app's API and
// gateway. When the link closes or goes silent, the outpost ends every process that it started.
package outpost

import (
	"io"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/mirror"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// Flag makes paperclip-runnerd an outpost. It is followed by the folder to keep things in, and a patience.
const Flag = "--outpost"

// DefaultPatience is how long a link may be silent before both ends give it up.
const DefaultPatience = time.Minute

// Afterlife bounds how long a program lives on there once the app has lost the link: until the
// outpost's next ping has gone unanswered, and a supervisor's grace has passed.
func Afterlife(patience time.Duration) time.Duration { return patience*3/2 + runnerd.ShortGrace }

const (
	greeting        = "paperclip-outpost "
	protocolVersion = "1"
)

type operation uint8

const (
	opHello operation = iota + 1
	// opSupervise joins the rest of its stream to a new supervisor's link.
	opSupervise
	opProvide
	opSurvey
	opApply
	opPack
	opFollow
	opBundle
	opRead
	opWrite
	// opTakeOver ends what earlier runs in its series have left.
	opTakeOver
)

type request struct {
	Op operation
	// Folder is the mirror that the request is about, and Path a file in it.
	Folder, Path string
	Manifest     mirror.Manifest
	Names        []string
	Head         git.Head
	// HasBundle says that an upload follows.
	HasBundle bool
	Program   Program
	// Series names the runs that must not overlap.
	Series string
}

// frame is some of a download, or else the reply.
type frame struct {
	Data  []byte
	Reply *reply
}

type reply struct {
	// Failure is for people.
	Failure string
	// Missing says that the failure is a file that does not exist.
	Missing  bool
	Info     Info
	Manifest mirror.Manifest
	Head     git.Head
	// Fresh says that the mirror did not exist.
	Fresh bool
	Path  string
}

// Info describes the other computer. Its paths are absolute.
type Info struct {
	// Base holds all that is kept there, and Scratch is removed with the link.
	Base, Scratch string
	// Origin is the loopback address that leads to the app.
	Origin string
	// Variables are those that a program there inherits.
	Variables map[string]string
	IsRoot    bool
	// Lacks names the tools that agents usually need, and that were not found.
	Lacks []string
}

// Program is one to find on the other computer. With no Package, any version will do.
type Program struct {
	Name, Command, Package, Version string
	// Node is the oldest major version of Node.js that runs it, or zero.
	Node int
	// Lean leaves out its optional packages.
	Lean bool
}

// sessionConfig has both ends ping, since a sleeping laptop and a dead network close nothing.
func sessionConfig(patience time.Duration) *yamux.Config {
	config := yamux.DefaultConfig()
	config.KeepAliveInterval, config.ConnectionWriteTimeout = patience/4, patience
	config.StreamOpenTimeout, config.StreamCloseTimeout = 0, 0
	config.MaxStreamWindowSize = 2 << 20
	config.LogOutput = io.Discard
	return config
}
