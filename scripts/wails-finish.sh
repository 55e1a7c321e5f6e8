#!/bin/sh
# Run by `wails build` with the path of the app's binary: puts the supervisor beside it.
set -eu
cd "$(dirname "$0")/.."

make runnerd
case $1 in
*.app/Contents/MacOS/*)
	cp build/bin/paperclip-runnerd "$(dirname "$1")"
	# Adding a file breaks the signature that Wails gave the bundle.
	codesign --force --deep --sign - "${1%/Contents/MacOS/*}"
	;;
esac
