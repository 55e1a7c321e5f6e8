package soak_test

import (
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

const providerKey = "sk-soak-0c41e7b95d2a4f6388be"

// model is the provider. Its own ledger is the server's record of requests.
type model struct {
	*scripted.Server
	url   string
	calls atomic.Int64

	mu sync.Mutex
	// spoiled holds the replies that the next calls get in place of a good one.
	spoiled [][]scripted.Step
}

func startModel(t *testing.T) *model {
	m := &model{}
	m.Server = scripted.New(m.reply, providerKey)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// reply takes a little while, so that faults find calls in flight.
func (m *model) reply(scripted.Turn) []scripted.Step {
	time.Sleep(time.Duration(m.calls.Add(1)%8) * 10 * time.Millisecond)
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.spoiled) == 0 {
		return []scripted.Step{scripted.Say(strings.Repeat("Go on. ", 10))}
	}
	next := m.spoiled[0]
	m.spoiled = m.spoiled[1:]
	return next
}

func (m *model) spoil(calls int, reply ...scripted.Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for range calls {
		m.spoiled = append(m.spoiled, reply)
	}
}
