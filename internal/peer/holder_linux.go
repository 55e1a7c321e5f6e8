package peer

import (
	"os"
	"strconv"
	"sync/atomic"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// lastHolder is tried first, since most connections come from the window or one browser.
var lastHolder atomic.Int64

// heldByRun finds a process that holds the socket, newest first, and asks runs about it.
// Searching the runs for the socket instead would miss one that hides its descriptors.
func (s socket) heldByRun(runs Runs) (inRun, found bool) {
	link := "socket:[" + strconv.FormatUint(s.inode, 10) + "]"
	judge := func(pid int) (inRun, found bool) {
		descriptor := findDescriptor(pid, link)
		if descriptor == "" {
			return false, false
		}
		inRun = runs.Owns(pid)
		// The answer is void if the process exited or executed another program meanwhile.
		target, _ := os.Readlink(descriptor)
		return inRun, target == link
	}
	if inRun, found := judge(int(lastHolder.Load())); found {
		return inRun, true
	}
	pids, _ := proctree.IDs()
	for _, pid := range pids {
		if inRun, found := judge(pid); found {
			lastHolder.Store(int64(pid))
			return inRun, true
		}
	}
	return false, false
}

// findDescriptor returns the path of the process's descriptor that reads as link, or "".
func findDescriptor(pid int, link string) string {
	dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
	descriptors, _ := os.ReadDir(dir)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(dir + descriptor.Name()); target == link {
			return dir + descriptor.Name()
		}
	}
	return ""
}
