package peer

import (
	"context"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

const lsofTimeout = 5 * time.Second

type socket owner

func findSocket(e ends) (socket, bool) {
	table, _ := unix.SysctlRaw("net.inet.tcp.pcblist_n")
	if found, ok := searchPCBList(table, e); ok {
		return socket(found), true
	}
	// macOS may hide other processes' rows from an app. lsof asks each process instead.
	ctx, cancel := context.WithTimeout(context.Background(), lsofTimeout)
	defer cancel()
	listing, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-nPw", "-Fpun", "-iTCP:"+strconv.Itoa(int(e.client.Port()))).Output()
	found, ok := searchLsof(string(listing), e)
	return socket(found), ok
}

// heldByRun asks runs about the process that last used the socket.
func (s socket) heldByRun(runs Runs) (inRun, found bool) {
	inRun = runs.Owns(s.pid)
	process, exists := proctree.Find(s.pid)
	return inRun, s.pid > 0 && exists && !process.Zombie
}
