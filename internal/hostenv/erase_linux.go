package hostenv

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
)

// statEnvStart is field 50 of /proc/self/stat, counted from the one after the command's name.
const statEnvStart = 47

// overwriteOriginal zeroes the named entries in the block that the process was started
// with, which /proc/PID/environ shows whatever has been unset since.
func overwriteOriginal(names []string) bool {
	block, err := os.ReadFile("/proc/self/environ")
	if err != nil {
		return false
	}
	address := blockAddress()
	if address == 0 {
		return false
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	defer func() { _ = memory.Close() }()
	for entry := range bytes.SplitSeq(block, []byte{0}) {
		name, _, _ := bytes.Cut(entry, []byte("="))
		if slices.Contains(names, string(name)) {
			if _, err := memory.WriteAt(make([]byte, len(entry)), address); err != nil {
				return false
			}
		}
		address += int64(len(entry)) + 1
	}
	return true
}

func blockAddress() int64 {
	stat, _ := os.ReadFile("/proc/self/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= statEnvStart {
		return 0
	}
	address, _ := strconv.ParseInt(fields[statEnvStart], 10, 64)
	return address
}
