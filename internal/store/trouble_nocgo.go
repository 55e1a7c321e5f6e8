//go:build !cgo

package store

// causeOf lets the code be vetted without cgo, where the driver is a stub with no error type.
func causeOf(error) cause { return other }
