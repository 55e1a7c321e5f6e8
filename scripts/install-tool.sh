#!/bin/sh
# Installs the tool NAME at VERSION as .tools/NAME-VERSION/bin/NAME, from conda-forge if micromamba
# is here. Otherwise it compiles the Go package given third or, with none, links to the system's own.
set -eu
cd "$(dirname "$0")/.."

name=$1
version=$2
folder=$PWD/.tools/$name-$version

# conda-forge's build arrives in seconds; compiling takes minutes.
if command -v micromamba >/dev/null 2>&1 &&
	micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$name=$version"; then
	exit 0
fi
if [ $# -gt 2 ]; then
	GOBIN=$folder/bin exec go install "$3@v$version"
fi
scripts/system-packages.sh "$name"
mkdir -p "$folder/bin"
ln -sf "$(command -v "$name")" "$folder/bin/$name"
