#!/bin/sh
# Installs a folder's npm packages as its lock file pins them.
set -eu

if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
	process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1)' 2>/dev/null; then
	echo "The interface is built with Node.js 20.19 or later. Found: $(node --version 2>/dev/null || echo none)." >&2
	exit 1
fi

cd "$1"
if [ -d node_modules ]; then
	# `npm ci` would delete every package first, under whatever is using them.
	exec npm install --no-save --include=dev --no-audit --no-fund
fi
exec npm ci --include=dev --no-audit --no-fund
