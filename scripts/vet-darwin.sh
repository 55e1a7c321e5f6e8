#!/bin/sh
# Type-checks the macOS code and its tests, the window included, without Apple's SDK.
set -eu
cd "$(dirname "$0")/.."

# Without the tag "production", Wails leaves out its Objective-C.
CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -tags desktop ./...

# That skips the keychain's cgo file. So it is vetted as a file of this system, against
# declarations of the little that it uses.
[ "$(uname -s)" = Linux ] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
grep -v '^#cgo LDFLAGS' internal/keychain/security_darwin.go >"$work/security.go"
printf '{"Replace": {"internal/keychain/security.go": "%s/security.go"}}' "$work" >"$work/overlay.json"
CPATH=$PWD/build/darwin/include go vet -overlay "$work/overlay.json" ./internal/keychain
