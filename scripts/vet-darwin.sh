#!/bin/sh
# Type-checks the macOS code and its tests, the window included, without Apple's SDK.
set -eu
cd "$(dirname "$0")/.."

# Without the tag "production", Wails leaves out its Objective-C. Nothing is run, so nothing is optimised.
CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -gcflags='all=-N -l -dwarf=false' -tags desktop ./...

# That skips the keychain's cgo file. So it is vetted as a file of this system, against
# declarations of the little that it uses.
[ "$(uname -s)" = Linux ] || exit 0
mkdir -p .tools
work=$(mktemp -d .tools/vet.XXXXXX) # Inside the module, which its imports are internal to.
trap 'rm -rf "$work"' EXIT
grep -v '^#cgo LDFLAGS' internal/keychain/security_darwin.go >"$work/security.go"
cp internal/keychain/status.go "$work"
CPATH=$PWD/build/darwin/include go vet "$work"/*.go
