package search_test

import (
	"slices"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

func TestPagesFollowOneAnotherWhileTasksArrive(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.seed(120)
	for _, status := range []string{task.Backlog, task.Done} {
		numbers := func(filter task.PageFilter) (numbers []int64, next *string) {
			o.read(func(tx *store.Tx) error {
				page, err := task.GroupPage(t.Context(), tx, board, o.companyID, status, filter)
				for _, issue := range page.Issues {
					numbers = append(numbers, issue.IssueNumber)
				}
				next = page.Next
				return err
			})
			return numbers, next
		}
		want, _ := numbers(task.PageFilter{GroupFilter: task.GroupFilter{Limit: 1000}})
		var got []int64
		for after := new(""); after != nil; {
			var page []int64
			page, after = numbers(task.PageFilter{GroupFilter: task.GroupFilter{Limit: 7}, After: *after})
			got = append(got, page...)
			o.add(task.NewIssue{Title: "Newcomer", Status: status, Priority: "critical"})
		}
		if len(want) < 20 || !slices.Equal(got, want) {
			t.Errorf("the pages of %s hold %v, want %v", status, got, want)
		}
	}
}
