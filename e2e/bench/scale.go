package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/history"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

const (
	// Each kind of work is repeated at least and at most this often, and otherwise for this long.
	fewestRounds, mostRounds = 7, 100
	scaleTime                = time.Second
	scaleGoal                = 2
)

var scaleSizes = [2]int{10_000, 100_000}

// chore is some work that is timed at both sizes. do is given the index of one.
type chore struct {
	name  string
	grows bool
	do    func(size int) error
}

func measureScale(ctx context.Context, b *bench) (err error) {
	var servers [2]*server
	for size, tasks := range scaleSizes {
		if servers[size], err = b.newServer(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, servers[size].stop()) }()
		if err := os.Mkdir(servers[size].dataDir, 0o700); err != nil {
			return err
		}
		if err := history.Seed(ctx, datadir.Dir(servers[size].dataDir).Database(), tasks); err != nil {
			return fmt.Errorf("seed %d tasks: %w", tasks, err)
		}
	}
	results := table{{"Median", "10,000 tasks", "100,000 tasks", "Ratio", "Under 2x"}}
	var starts [2][]time.Duration
	for _, work := range append(screenChores(ctx, servers), writingChores(ctx, servers)...) {
		// A server that has run for 20 seconds begins its daily backup.
		for size, s := range servers {
			stopErr := s.stop()
			took, err := s.start(ctx)
			if err := errors.Join(stopErr, err); err != nil {
				return err
			}
			starts[size] = append(starts[size], took)
		}
		samples, err := work.alternate()
		if err != nil {
			return err
		}
		results.add(work.row(samples)...)
	}
	results.add(chore{name: "Start to healthy"}.row(starts)...)
	results.show()
	return nil
}

// alternate takes the sizes in turn, so that a busy moment slows both.
func (c chore) alternate() (samples [2][]time.Duration, err error) {
	for began := time.Now(); len(samples[0]) < fewestRounds || (len(samples[0]) < mostRounds && time.Since(began) < scaleTime); {
		pair, err := repeat(len(samples), c.do)
		if err != nil {
			return samples, err
		}
		samples[0], samples[1] = append(samples[0], pair[0]), append(samples[1], pair[1])
	}
	return samples, nil
}

func (c chore) row(samples [2][]time.Duration) []any {
	small, large := median(samples[0]), median(samples[1])
	slowdown := ratio(large) / ratio(small)
	if c.grows {
		return []any{c.name, small, large, slowdown, "no goal"}
	}
	return []any{c.name, small, large, slowdown, verdict(slowdown < scaleGoal)}
}

func screenChores(ctx context.Context, servers [2]*server) (chores []chore) {
	screens := [2][]history.Screen{history.Screens(scaleSizes[0]), history.Screens(scaleSizes[1])}
	for i, screen := range screens[0] {
		chores = append(chores, chore{screen.Name, screen.Grows, func(size int) error {
			for _, route := range screens[size][i].Routes {
				if _, err := servers[size].get(ctx, route); err != nil {
					return err
				}
			}
			return nil
		}})
	}
	return chores
}

func writingChores(ctx context.Context, servers [2]*server) []chore {
	company := "/companies/" + history.Company.ID(0)
	var created [2][]string
	var changed [2]int
	return []chore{
		{name: "Create a task", do: func(size int) error {
			id, err := servers[size].create(ctx, company+"/issues", object{
				"title": fmt.Sprint("Fix the login page ", len(created[size])), "projectId": history.Project.ID(4), "labelIds": []string{history.Label.ID(2)},
			})
			created[size] = append(created[size], id)
			return err
		}},
		{name: "Close a task, with a comment", do: func(size int) error {
			changed[size]++
			id := created[size][changed[size]%len(created[size])]
			_, err := servers[size].call(ctx, http.MethodPatch, "/issues/"+id, object{"status": "done", "comment": "The export is reviewed."})
			return err
		}},
	}
}
