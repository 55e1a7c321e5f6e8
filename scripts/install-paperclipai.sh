#!/bin/sh
# Installs Paperclip's pinned command line into .tools/paperclipai, for the tests.
# It asks for Node 24, but its client commands run on Node 20 with a warning.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
pins=$root/tools/paperclipai
target=$root/.tools/paperclipai
stamp=$target/installed-lock.json

if cmp -s "$pins/package-lock.json" "$stamp" && [ -x "$target/node_modules/.bin/paperclipai" ]; then
	exit 0
fi

echo "Installing paperclipai into .tools/paperclipai"
mkdir -p "$target"
rm -f "$stamp"
cp "$pins/package.json" "$pins/package-lock.json" "$pins/.npmrc" "$target"
(cd "$target" && npm ci --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error)
cp "$pins/package-lock.json" "$stamp"
