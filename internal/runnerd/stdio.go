package runnerd

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// maxPipeSize is the most that an ordinary user can make a pipe hold.
const maxPipeSize = 1 << 20

// carryInput keeps reading after the program has stopped doing so, or the app's writes
// would block.
func carryInput(pipe *os.File, stream io.Reader) {
	_, _ = io.Copy(pipe, stream)
	_ = pipe.Close()
	_, _ = io.Copy(io.Discard, stream)
}

func carryOutput(stream io.WriteCloser, pipe *os.File) {
	_, err := io.Copy(stream, pipe)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_, _ = stream.Write(remainder(pipe))
		_ = stream.Close()
		return
	}
	_ = stream.Close()
	// With the link gone, a program that writes while it cleans up must not block.
	_, _ = io.Copy(io.Discard, pipe)
}

// finishOutput has carryOutput send what the pipe holds and wait for no more. EOF may
// never come: a process outside the run, such as a shared ssh connection, can hold the
// other end.
func finishOutput(pipe *os.File) { _ = pipe.SetReadDeadline(time.Now()) }

func remainder(pipe *os.File) []byte {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return nil
	}
	buffer, n := make([]byte, maxPipeSize), 0
	_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) })
	return buffer[:max(n, 0)]
}
