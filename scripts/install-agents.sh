#!/bin/sh
# Installs the pinned Claude Code and Codex into .tools/agents, for the tests.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
pins=$root/tools/agents
target=$root/.tools/agents
stamp=$target/installed-lock.json

if cmp -s "$pins/package-lock.json" "$stamp" &&
	[ -x "$target/node_modules/.bin/claude" ] && [ -x "$target/node_modules/.bin/codex" ]; then
	exit 0
fi

echo "Installing Claude Code and Codex into .tools/agents (about 320 MB to download)"
mkdir -p "$target"
rm -f "$stamp"
cp "$pins/package.json" "$pins/package-lock.json" "$pins/.npmrc" "$target"
(cd "$target" && npm ci --no-audit --no-fund --loglevel=error)
cp "$pins/package-lock.json" "$stamp"
