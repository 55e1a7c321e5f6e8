package codex

import (
	"encoding/json"
	"io"
	"sync"
)

type object = map[string]any

// peer writes JSON-RPC messages to the app server, in order. Sending never blocks, so the server's
// output is read even while it is not reading its input. It is safe for concurrent use.
type peer struct {
	stdin io.WriteCloser

	mu      sync.Mutex
	queue   []object
	writing bool
	hungUp  bool
}

func newPeer(stdin io.WriteCloser) *peer { return &peer{stdin: stdin} }

// call makes a request whose id is its method, as no method is called twice.
func (p *peer) call(method string, params object) {
	p.send(object{"id": method, "method": method, "params": params})
}

func (p *peer) answer(id json.RawMessage, result object) { p.send(object{"id": id, "result": result}) }

// hangUp closes the server's input after what was sent, which makes it end its commands and exit.
func (p *peer) hangUp() { p.send(nil) }

func (p *peer) send(message object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hungUp {
		return
	}
	p.queue, p.hungUp = append(p.queue, message), message == nil
	if !p.writing {
		p.writing = true
		go p.write()
	}
}

// write ignores errors: a server that stops reading says why through its output and exit code.
func (p *peer) write() {
	for {
		p.mu.Lock()
		batch := p.queue
		p.queue, p.writing = nil, len(batch) > 0
		p.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, message := range batch {
			if message == nil {
				_ = p.stdin.Close()
			} else {
				_ = json.NewEncoder(p.stdin).Encode(message)
			}
		}
	}
}
