package keychain

import "github.com/paperclip-desktop/paperclip-desktop/internal/fault"

// Mode is where new keys go.
type Mode string

// The modes, as the --keychain flag names them.
const (
	ModeOS     Mode = "os"
	ModeMemory Mode = "memory"
)

// State is whether the keychain can be used.
type State string

// In every state but the first, calls fail with the code "keychain_" plus the state.
const (
	StateReady        State = "ready"
	StateLocked       State = "locked"
	StateAbsent       State = "absent"
	StateUnresponsive State = "unresponsive"
)

// Status describes the keychain to the user.
type Status struct {
	Mode  Mode  `json:"mode" enum:"os,memory"`
	State State `json:"state" enum:"ready,locked,absent,unresponsive"`
	// Message says in plain words why the state is what it is, and what to do.
	Message string `json:"message"`
}

var (
	statusMemory = Status{
		Mode: ModeMemory, State: StateReady,
		Message: "Keys are held in memory and forgotten when the app quits.",
	}
	statusReady = Status{
		Mode: ModeOS, State: StateReady,
		Message: "Keys are kept in this computer's keychain.",
	}
	statusLocked = Status{
		Mode: ModeOS, State: StateLocked,
		Message: "The keychain is locked. Unlock it to continue.",
	}
	statusUnresponsive = Status{
		Mode: ModeOS, State: StateUnresponsive,
		Message: "The keychain is not answering. Answer its prompt if one is open, or restart it, and try again.",
	}
)

func absent(why string) Status {
	return Status{
		Mode: ModeOS, State: StateAbsent,
		Message: why + " You can also hold keys in memory until the app quits.",
	}
}

func failed(err error) Status {
	return Status{
		Mode: ModeOS, State: StateUnresponsive,
		Message: "The keychain answered with an error (" + err.Error() + "). Restart it and try again.",
	}
}

// Err returns the fault that a call gets in this state, or nil if the keychain is ready.
func (s Status) Err() error {
	if s.State == StateReady {
		return nil
	}
	return fault.New(fault.Unavailable, "%s", s.Message).WithCode("keychain_" + string(s.State))
}
