#!/bin/sh
# Type-checks the macOS code and its tests, the window included, without Apple's SDK.
set -eu
cd "$(dirname "$0")/.."

go build -o .tools/bin/vet ./cmd/vet

# Without the tag "production", Wails leaves out its Objective-C.
CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 GOFLAGS="$(go env GOFLAGS) -tags=desktop" .tools/bin/vet ./...

# That skips the keychain's cgo file. So it is vetted as a file of this system, against
# declarations of the little that it uses.
[ "$(uname -s)" = Linux ] || exit 0
work=$(mktemp -d .tools/vet.XXXXXX) # Inside the module, which its imports are internal to.
trap 'rm -rf "$work"' EXIT
grep -v '^#cgo LDFLAGS' internal/keychain/security_darwin.go >"$work/security.go"
cp internal/keychain/status.go "$work"
CPATH=$PWD/build/darwin/include .tools/bin/vet "$work"/*.go
