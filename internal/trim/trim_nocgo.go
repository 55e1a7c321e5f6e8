//go:build !cgo

package trim

func trimC() {}
