package pluginsdk

import (
	"context"
	"io"
	"time"
	"unicode/utf8"
)

// Driver serves the manifest's environmentDrivers. Each request names one by its DriverKey.
type Driver struct {
	ValidateConfig func(ctx context.Context, host *Host, request DriverRequest) (DriverValidation, error)
	Probe          func(ctx context.Context, host *Host, request DriverRequest) (Probe, error)

	AcquireLease func(ctx context.Context, host *Host, request AcquireRequest) (Lease, error)
	// ResumeLease returns the zero Lease for a machine that has gone.
	ResumeLease func(ctx context.Context, host *Host, request LeaseRequest) (Lease, error)
	// ReleaseLease may keep the machine for ResumeLease. DestroyLease must not.
	ReleaseLease func(ctx context.Context, host *Host, request LeaseRequest) error
	DestroyLease func(ctx context.Context, host *Host, request LeaseRequest) error

	RealizeWorkspace func(ctx context.Context, host *Host, request WorkspaceRequest) (Workspace, error)
	// Execute runs a command to its end. Host.Output shows what it prints meanwhile.
	Execute func(ctx context.Context, host *Host, request ExecuteRequest) (ExecuteResult, error)
	// OpenTerminal starts a vendor's sign-in in a terminal on a leased machine. Its context ends
	// when the terminal is closed.
	OpenTerminal func(ctx context.Context, host *Host, request TerminalRequest) (Terminal, error)
	// OpenChannel starts a command on a leased machine, and joins its standard input and output to
	// the host. Agents cannot run on a driver that lacks it. Its context ends when the channel is closed.
	OpenChannel func(ctx context.Context, host *Host, request ChannelRequest) (Channel, error)
}

func (d Driver) methods(host *Host) map[string]method {
	ending := func(end func(context.Context, *Host, LeaseRequest) error) method {
		if end == nil {
			return method{}
		}
		return hook(host, func(ctx context.Context, host *Host, request LeaseRequest) (any, error) {
			return nil, end(ctx, host, request)
		})
	}
	return map[string]method{
		"environmentValidateConfig":   hook(host, d.ValidateConfig),
		"environmentProbe":            hook(host, d.Probe),
		"environmentAcquireLease":     hook(host, d.AcquireLease),
		"environmentResumeLease":      hook(host, d.ResumeLease),
		"environmentReleaseLease":     ending(d.ReleaseLease),
		"environmentDestroyLease":     ending(d.DestroyLease),
		"environmentRealizeWorkspace": hook(host, d.RealizeWorkspace),
		"environmentExecute":          hook(host, d.Execute),
	}
}

// DriverRequest is what every request to a driver has.
type DriverRequest struct {
	DriverKey     string `json:"driverKey"`
	CompanyID     string `json:"companyId,omitempty"`
	EnvironmentID string `json:"environmentId,omitempty"`
	IssueID       string `json:"issueId,omitempty"`
	Config        Object `json:"config"`
}

// DriverValidation is a verdict on an environment's config.
type DriverValidation struct {
	Validation
	NormalizedConfig Object `json:"normalizedConfig,omitempty"`
}

// Probe says whether an environment works.
type Probe struct {
	OK       bool   `json:"ok"`
	Summary  string `json:"summary,omitempty"`
	Metadata Object `json:"metadata,omitempty"`
}

// Lease is a machine that is held for a run.
type Lease struct {
	ProviderLeaseID string     `json:"providerLeaseId"`
	Metadata        Object     `json:"metadata,omitempty"`
	ExpiresAt       *time.Time `json:"expiresAt,omitempty"`
}

// AcquireRequest asks for a Lease.
type AcquireRequest struct {
	DriverRequest
	// LeaseID is the host's own name for the lease. Label the machine with it.
	LeaseID      string `json:"leaseId,omitempty"`
	RunID        string `json:"runId"`
	AgentID      string `json:"agentId,omitempty"`
	AdapterType  string `json:"adapterType,omitempty"`
	RequestedCwd string `json:"requestedCwd,omitempty"`
}

// LeaseRequest names a Lease.
type LeaseRequest struct {
	DriverRequest
	// LeaseID is the host's own name for the lease.
	LeaseID string `json:"leaseId,omitempty"`
	// ProviderLeaseID is empty if the host never heard how AcquireLease ended. DestroyLease must
	// then delete any machine that is labelled with LeaseID.
	ProviderLeaseID string `json:"providerLeaseId"`
	LeaseMetadata   Object `json:"leaseMetadata,omitempty"`
}

// WorkspaceRequest asks for a folder to work in.
type WorkspaceRequest struct {
	DriverRequest
	Lease     Lease `json:"lease"`
	Workspace struct {
		LocalPath  string `json:"localPath,omitempty"`
		RemotePath string `json:"remotePath,omitempty"`
	} `json:"workspace"`
}

// Workspace is that folder.
type Workspace struct {
	Cwd      string `json:"cwd"`
	Metadata Object `json:"metadata,omitempty"`
}

// ExecuteRequest is a command for a leased machine.
type ExecuteRequest struct {
	DriverRequest
	Lease     Lease             `json:"lease"`
	Command   string            `json:"command"`
	Args      []string          `json:"args,omitempty"`
	Cwd       string            `json:"cwd,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Stdin     string            `json:"stdin,omitempty"`
	TimeoutMs int64             `json:"timeoutMs,omitempty"`
}

// ExecuteResult is how a command ended. ExitCode is nil if it did not exit by itself.
type ExecuteResult struct {
	ExitCode *int   `json:"exitCode"`
	Signal   string `json:"signal,omitempty"`
	TimedOut bool   `json:"timedOut"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
}

// Stream is one of a command's two outputs.
type Stream string

// The streams.
const (
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// Output returns a writer whose text the host shows in the run that ctx's Execute is for, and in no
// other. Empty writes send nothing. Close sends what is left of an unfinished character.
func (h *Host) Output(ctx context.Context, stream Stream) io.WriteCloser {
	return &textWriter{send: func(chunk string) error {
		return h.notify(ctx, "execute.log", Object{"stream": stream, "chunk": chunk})
	}}
}

// maxChunkBytes is well under what a host takes in one message.
const maxChunkBytes = 256 << 10

// textWriter sends bytes as text, and never divides a character, which JSON could not carry.
type textWriter struct {
	send func(chunk string) error
	held []byte
}

func (w *textWriter) Write(data []byte) (int, error) {
	w.held = append(w.held, data...)
	for {
		end := wholeCharacters(w.held[:min(len(w.held), maxChunkBytes)])
		if end == 0 {
			return len(data), nil
		}
		chunk := string(w.held[:end])
		w.held = w.held[end:]
		if err := w.send(chunk); err != nil {
			return 0, err
		}
	}
}

func (w *textWriter) Close() error {
	rest := string(w.held)
	if w.held = nil; rest == "" {
		return nil
	}
	return w.send(rest)
}

func wholeCharacters(text []byte) int {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			return start
		}
	}
	return len(text)
}
