package event_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
)

func TestASlowSubscriberIsDroppedAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	var bus event.Bus
	slow, unsubscribeSlow := bus.Subscribe("a")
	defer unsubscribeSlow()
	quick, unsubscribeQuick := bus.Subscribe("b")
	defer unsubscribeQuick()
	const published = 5000
	for i := range int64(published) {
		bus.Publish("", "news", nil)
		if got := <-quick; got.ID != i+1 || got.CompanyID != "b" {
			t.Fatalf("event %d arrived as %+v", i+1, got)
		}
	}
	var received int
	for range slow {
		received++
	}
	if received == 0 || received == published {
		t.Fatalf("the slow subscriber got %d events before its channel closed", received)
	}
}
