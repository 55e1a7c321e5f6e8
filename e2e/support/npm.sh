#!/bin/sh
# A stand-in for npm, which reaches no registry. It fails as offline unless $HOME/registry is a
# folder of programs. Then it waits for the file $HOME/downloaded, and installs them.
set -eu

if [ ! -d "$HOME/registry" ]; then
	echo 'npm error code ENOTFOUND' >&2
	exit 1
fi
mkdir -p node_modules/.bin
head -c 30000000 /dev/zero >node_modules/download
until [ -e "$HOME/downloaded" ]; do sleep 0.05; done
for program in "$HOME"/registry/*; do ln -s "$program" node_modules/.bin/; done
