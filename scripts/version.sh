#!/bin/sh
# Prints a version that dpkg, rpm and a file name all accept, made from the argument or else from git.
#
#   v1.2.0                        1.2.0
#   v1.2.0-rc.1-4-g1a2b3c4-dirty  1.2.0-rc.1+4.g1a2b3c4.dirty
#   1a2b3c4                       0.0.0+1a2b3c4
#
# It has at most one hyphen, which starts a pre-release.
set -eu
cd "$(dirname "$0")/.."
export LC_ALL=C

described=${1:-}
# Without the test, sources unpacked inside another repository would take its version.
if [ -z "$described" ] && [ -e .git ]; then
	described=$(git describe --tags --always --dirty 2>/dev/null) || described=
fi

dotted() { printf '%s' "$1" | tr -cs 'A-Za-z0-9' . | sed -e 's/^\.//' -e 's/\.$//'; }

release=$(printf '%s\n' "$described" | sed -nE '1s/^v?([0-9]+\.[0-9]+(\.[0-9]+)?)([-+].*)?$/\1/p')
if [ -z "$release" ]; then
	build=$(dotted "$described")
	echo "0.0.0+${build:-dev}"
	exit 0
fi

rest=${described#*"$release"}
case $release in *.*.*) ;; *) release=$release.0 ;; esac
prerelease=$(printf '%s\n' "$rest" | sed -E -e 's/\+.*//' -e 's/-dirty$//' -e 's/-[0-9]+-g[0-9a-f]+$//')
build=$(dotted "${rest#"$prerelease"}")
prerelease=$(dotted "$prerelease")
echo "$release${prerelease:+-$prerelease}${build:++$build}"
