//go:build !cgo

package keychain

func defaultKeychainStatus() Status {
	return absent("This build cannot reach the keychain, because it was made without a C compiler.")
}
