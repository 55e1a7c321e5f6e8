// Package trim paces garbage collection, and gives the memory that the process has freed back to the system.
package trim

import "runtime/debug"

// Memory does so for Go's heap and for C's, which is SQLite's. It takes a few milliseconds.
func Memory() {
	debug.FreeOSMemory()
	trimC()
}
