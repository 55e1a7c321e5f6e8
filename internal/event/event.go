// Package event tells open windows and clients what has just happened. Nothing is replayed.
package event

import (
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// backlog is how far a subscriber may fall behind before it is dropped.
const backlog = 1024

// Event is one frame of the live stream.
type Event struct {
	ID int64 `json:"id"`
	// CompanyID is empty for news of the whole instance, which every subscriber gets.
	CompanyID string      `json:"companyId"`
	Type      string      `json:"type"`
	CreatedAt column.Time `json:"createdAt"`
	Payload   any         `json:"payload"`
}

// Bus delivers events in order. The zero Bus is ready for use.
type Bus struct {
	mu          sync.Mutex
	lastID      int64
	subscribers map[chan Event]subscription
	observers   map[*func(Event)]struct{}
}

type subscription struct {
	companyID string
	except    []string
}

// LastID returns the ID of the latest event, whichever company's it was.
func (b *Bus) LastID() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lastID
}

// Publish never blocks. A subscriber that is too far behind has its channel closed, so
// that it knows to read the present state again.
func (b *Bus) Publish(companyID, eventType string, payload any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	for observe := range b.observers {
		(*observe)(Event{ID: b.lastID, CompanyID: companyID, Type: eventType, CreatedAt: column.At(time.Now()), Payload: payload})
	}
	for events, subscribed := range b.subscribers {
		if (companyID != "" && companyID != subscribed.companyID) || slices.Contains(subscribed.except, eventType) {
			continue
		}
		select {
		case events <- Event{ID: b.lastID, CompanyID: subscribed.companyID, Type: eventType, CreatedAt: column.At(time.Now()), Payload: payload}:
		default:
			b.drop(events)
		}
	}
}

// Subscribe returns a company's events, apart from the types in except, and a function that ends the subscription.
func (b *Bus) Subscribe(companyID string, except ...string) (<-chan Event, func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[chan Event]subscription{}
	}
	events := make(chan Event, backlog)
	b.subscribers[events] = subscription{companyID, except}
	return events, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.drop(events)
	}
}

// Observe calls observe with the events of every company until stop. It misses none, so observe
// must neither block nor publish.
func (b *Bus) Observe(observe func(Event)) (stop func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.observers == nil {
		b.observers = map[*func(Event)]struct{}{}
	}
	b.observers[&observe] = struct{}{}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.observers, &observe)
	}
}

func (b *Bus) drop(events chan Event) {
	if _, subscribed := b.subscribers[events]; subscribed {
		delete(b.subscribers, events)
		close(events)
	}
}
