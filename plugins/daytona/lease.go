package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	leaseLabel = "paperclip-lease-id"
	// tidyLimit bounds the clearing up after a step, for which the host waits a little past the step's own limit.
	tidyLimit = 20 * time.Second
	// probeLimit is short because someone is waiting for the answer.
	probeLimit = 15 * time.Second
)

func nameFor(leaseID string) string { return "paperclip-" + leaseID }

func tidying(ctx context.Context) (context.Context, context.CancelFunc) {
	return within(context.WithoutCancel(ctx), tidyLimit)
}

// probe creates nothing.
func (d driver) probe(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.DriverRequest) (pluginsdk.Probe, error) {
	found, err := step(ctx, d, request.Config, func(ctx context.Context, c client) (pluginsdk.Probe, error) {
		ctx, cancel := within(ctx, probeLimit)
		defer cancel()
		err := c.checkKey(ctx)
		if err == nil && c.Snapshot != "" {
			err = c.checkSnapshot(ctx)
		}
		return pluginsdk.Probe{OK: true, Summary: "Daytona accepts the API key."}, err
	})
	if err != nil {
		return pluginsdk.Probe{Summary: err.Error()}, nil
	}
	return found, nil
}

func (c client) checkKey(ctx context.Context) error {
	var key struct {
		Permissions []string `json:"permissions"`
	}
	if err := c.call(ctx, http.MethodGet, "/api-keys/current", nil, &key); err != nil {
		return err
	}
	for _, needed := range []string{"write:sandboxes", "delete:sandboxes"} {
		if !slices.Contains(key.Permissions, needed) {
			return fmt.Errorf("The API key lacks the permission %s.", needed)
		}
	}
	return nil
}

func (c client) checkSnapshot(ctx context.Context) error {
	var snapshot struct {
		State string `json:"state"`
	}
	switch err := c.call(ctx, http.MethodGet, "/snapshots/"+url.PathEscape(c.Snapshot), nil, &snapshot); {
	case hasStatus(err, http.StatusNotFound):
		return fmt.Errorf("Daytona has no snapshot %q.", c.Snapshot)
	case err == nil && snapshot.State != "active":
		return fmt.Errorf("The snapshot %q is in the state %q, and must be active.", c.Snapshot, snapshot.State)
	default:
		return err
	}
}

func (d driver) acquire(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.AcquireRequest) (pluginsdk.Lease, error) {
	return step(ctx, d, request.Config, func(ctx context.Context, c client) (lease pluginsdk.Lease, err error) {
		leaseID := cmp.Or(request.LeaseID, rand.Text())
		labels := map[string]string{
			leaseLabel:                 leaseID,
			"paperclip-provider":       request.DriverKey,
			"paperclip-company-id":     request.CompanyID,
			"paperclip-environment-id": request.EnvironmentID,
			"paperclip-run-id":         request.RunID,
			"paperclip-reuse-lease":    strconv.FormatBool(c.ReuseLease),
			"code-toolbox-language":    c.Language,
		}
		maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
		id, err := c.create(ctx, nameFor(leaseID), labels)
		if err == nil {
			lease, err = c.lease(ctx, id)
		}
		if err != nil && id != "" {
			ctx, cancel := tidying(ctx)
			defer cancel()
			_ = c.delete(ctx, id) // The host destroys a lease that failed, which tries again.
		}
		return lease, err
	})
}

// resume gives the zero Lease for a sandbox that has gone or cannot start again.
func (d driver) resume(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.LeaseRequest) (pluginsdk.Lease, error) {
	return step(ctx, d, request.Config, func(ctx context.Context, c client) (pluginsdk.Lease, error) {
		lease, err := c.lease(ctx, request.ProviderLeaseID)
		if _, failed := errors.AsType[failedError](err); failed || errors.Is(err, errGone) {
			return pluginsdk.Lease{}, c.delete(ctx, request.ProviderLeaseID)
		}
		return lease, err
	})
}

func (c client) lease(ctx context.Context, id string) (pluginsdk.Lease, error) {
	s, err := c.start(ctx, id)
	if err != nil {
		return pluginsdk.Lease{}, err
	}
	return pluginsdk.Lease{ProviderLeaseID: s.ID, Metadata: pluginsdk.Object{"sandboxName": s.Name}}, nil
}

func (d driver) release(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.LeaseRequest) error {
	_, err := step(ctx, d, request.Config, func(ctx context.Context, c client) (any, error) {
		return nil, c.stop(ctx, request.ProviderLeaseID)
	})
	return err
}

func (d driver) destroy(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.LeaseRequest) error {
	_, err := step(ctx, d, request.Config, func(ctx context.Context, c client) (any, error) {
		if request.ProviderLeaseID != "" || request.LeaseID == "" {
			return nil, c.delete(ctx, request.ProviderLeaseID)
		}
		return nil, c.deleteUnrecorded(ctx, request.LeaseID)
	})
	return err
}

// deleteUnrecorded goes by the name as well as the label, since Daytona's lists lag behind.
func (c client) deleteUnrecorded(ctx context.Context, leaseID string) error {
	if err := c.delete(ctx, nameFor(leaseID)); err != nil {
		return err
	}
	found, err := c.labelled(ctx, leaseLabel, leaseID)
	for _, s := range found {
		err = errors.Join(err, c.delete(ctx, s.ID))
	}
	return err
}

func (d driver) realize(ctx context.Context, _ *pluginsdk.Host, request pluginsdk.WorkspaceRequest) (pluginsdk.Workspace, error) {
	return step(ctx, d, request.Config, func(ctx context.Context, c client) (workspace pluginsdk.Workspace, err error) {
		box, err := c.toolbox(ctx, request.Lease.ProviderLeaseID)
		if err != nil {
			return workspace, err
		}
		if workspace.Cwd = cmp.Or(request.Workspace.RemotePath, "paperclip-workspace"); !path.IsAbs(workspace.Cwd) {
			home, err := box.home(ctx)
			if err != nil {
				return workspace, err
			}
			workspace.Cwd = path.Join(home, workspace.Cwd)
		}
		_, err = box.shell(ctx, commandLine("mkdir", "-p", workspace.Cwd))
		return workspace, err
	})
}
