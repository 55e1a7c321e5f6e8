#!/bin/sh
# Installs golangci-lint VERSION as FOLDER/bin/golangci-lint.
set -eu

version=$1
folder=$PWD/$2

# conda-forge's build arrives in seconds; compiling takes minutes.
if command -v micromamba >/dev/null 2>&1 &&
	micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "golangci-lint=$version"; then
	exit 0
fi
GOBIN=$folder/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
