#!/bin/sh
# Regenerates the generated code, and fails if that changed any of it.
set -eu
cd "$(dirname "$0")/.."

checksums() {
	find internal/store/db docs/openapi.json frontend/src/api/schema.d.ts -type f -exec cksum {} + | sort
}

before=$(checksums)
make --no-print-directory generate
stale=$(printf '%s\n%s\n' "$before" "$(checksums)" | sort | uniq -u | cut -d ' ' -f 3- | sort -u)

if [ -n "$stale" ]; then
	printf 'These generated files were stale. Commit them as they are now:\n%s\n' "$stale" >&2
	exit 1
fi
