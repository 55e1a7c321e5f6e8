#!/bin/sh
# Draws build/appicon.svg at every size. The results are committed, so only a change of icon needs
# rsvg-convert.
set -eu
cd "$(dirname "$0")/../build"

for size in 16 24 32 48 64 128 256 512 1024; do
	rsvg-convert --width $size --height $size --output icons/$size.png appicon.svg
done
cp icons/512.png appicon.png
