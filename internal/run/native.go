package run

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The runtime modes. A legacy run has a key to the API and changes its task itself. A native run
// has the app's tools, and claims an outcome.
const (
	Legacy = "legacy"
	Native = "native"
)

// ToolsPath is where the runs' own listener serves the tools.
const ToolsPath = "/mcp"

//go:embed native_guide.md
var nativeGuide string

func runtimeMode(adapterType string) string {
	if registry.Native(adapterType) {
		return Native
	}
	return Legacy
}

// resolveRuntime fixes how a run works as it starts, since its agent may have changed in the queue.
func (j *job) resolveRuntime() {
	row := &j.row
	row.AdapterType = cmp.Or(j.agent.AdapterType, row.AdapterType)
	if row.RuntimeMode = runtimeMode(row.AdapterType); row.RuntimeMode != Native {
		return
	}
	row.RunnerInstanceID, row.DriverKind = new(store.NewID()), optional.Of(registry.DriverKind(row.AdapterType, j.config.Config))
	if row.AdapterType == registry.ACP {
		command := sha256.Sum256([]byte(strings.Join(append([]string{j.config.Command}, j.config.Args...), "\x00")))
		row.Program = new("acp-" + hex.EncodeToString(command[:6]))
		return
	}
	row.Program = new(row.AdapterType + "-" + cmp.Or(j.config.Runner, "codex"))
}

// programOf names whose conversation a run has. No other program can resume it.
func programOf(row db.Run) string { return cmp.Or(optional.Value(row.Program), row.AdapterType) }

// configName names the folder of a run's program. A command of the user's own keeps one folder
// however its arguments change.
func configName(row db.Run) string {
	if row.AdapterType == registry.ACP {
		return row.AdapterType
	}
	return programOf(row)
}

// toolServer is nil for a legacy run.
func (p *performance) toolServer() *adapter.ToolServer {
	if p.row.RuntimeMode != Native {
		return nil
	}
	return &adapter.ToolServer{URL: p.layout.Origin + ToolsPath, Token: p.slot.token}
}
