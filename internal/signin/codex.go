package signin

import (
	"net"
	"sync"
)

// codexCallback is where OpenAI sends the browser after a sign-in.
const codexCallback = "127.0.0.1:1455"

// probing keeps one probe of the port from mistaking another for its holder.
var probing sync.Mutex

// codexLogin prefers the browser flow, because an account must opt in to device codes. Those
// serve when the port is taken, where Codex would cancel the sign-in that holds it.
func codexLogin() []string {
	probing.Lock()
	defer probing.Unlock()
	listener, err := net.Listen("tcp", codexCallback)
	if err != nil {
		return []string{"login", "--device-auth"}
	}
	_ = listener.Close()
	return []string{"login"}
}
