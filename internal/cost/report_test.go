package cost

import (
	"fmt"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

func TestAReportKeepsTheLeadingTasksOfBothMeasures(t *testing.T) {
	t.Parallel()
	var rows []db.ListSpendRow
	for i := range int64(70) {
		paid, included := fmt.Sprint("paid ", i), fmt.Sprint("included ", i)
		rows = append(rows,
			db.ListSpendRow{IssueID: &paid, BillingType: MeteredAPI, NanoDollars: i + 1},
			db.ListSpendRow{IssueID: &included, BillingType: Subscription, OutputTokens: i + 1})
	}
	kept := leading(Grouping{Task: true}.fold(rows))
	if len(kept) != 100 {
		t.Fatalf("%d tasks were kept", len(kept))
	}
	for place, want := range map[int]string{0: "paid 69", 49: "paid 20", 50: "included 69", 99: "included 20"} {
		if got := *kept[place].IssueID; got != want {
			t.Errorf("place %d holds %q, want %q", place, got, want)
		}
	}
}

func TestARunIsCountedOnceAcrossDaysAndModels(t *testing.T) {
	t.Parallel()
	run := new("run")
	total := lineOf(lineKey{}, []db.ListSpendRow{
		{HeartbeatRunID: run, BillingType: MeteredAPI, Model: "a"}, {HeartbeatRunID: run, BillingType: MeteredAPI, Model: "b", DayNumber: 1}, {BillingType: MeteredAPI},
	})
	if total.APIRunCount != 1 || total.SubscriptionRunCount != 0 {
		t.Errorf("got %+v", total)
	}
}
