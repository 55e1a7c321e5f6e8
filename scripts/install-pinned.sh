#!/bin/sh
# Usage: install-pinned.sh NAME...
# Installs the npm packages that tools/NAME pins into .tools/NAME, for the tests.
# Paperclip's ask for Node 24, but what the tests use of them runs on Node 20.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)

for name; do
	pins=$root/tools/$name
	target=$root/.tools/$name
	stamp=$target/installed-lock.json

	if cmp -s "$pins/package-lock.json" "$stamp" && [ -d "$target/node_modules" ]; then
		continue
	fi

	echo "Installing $name into .tools/$name"
	mkdir -p "$target"
	rm -f "$stamp"
	cp "$pins/package.json" "$pins/package-lock.json" "$pins/.npmrc" "$target"
	(cd "$target" && npm ci --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error)
	cp "$pins/package-lock.json" "$stamp"
done
