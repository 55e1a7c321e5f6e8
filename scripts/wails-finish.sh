#!/bin/sh
# Run by `wails build` with the path of the app's binary: puts the supervisor and the plugins where it looks for them.
set -eu
cd "$(dirname "$0")/.."

make runnerd remote plugins
case $1 in
*.app/Contents/MacOS/*)
	cp build/bin/paperclip-runnerd "$(dirname "$1")"
	cp -R build/bin/plugins build/bin/remote "$(dirname "$1")/../Resources"
	# Adding a file breaks the signature that Wails gave the bundle.
	codesign --force --deep --sign - "${1%/Contents/MacOS/*}"
	;;
esac
