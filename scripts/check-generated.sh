#!/bin/sh
# Fails if `make generate` would change anything. It writes nothing, so tests can run beside it.
# Its argument is the version of sqlc.
set -eu
cd "$(dirname "$0")/.."

stale() {
	echo "$1 is stale. Run make generate, and commit the result." >&2
	exit 1
}

scripts/sum-queries.sh "$1" | diff internal/store/db/sqlc.sum - || stale internal/store/db
document=$(go run ./cmd/openapi)
[ "$document" = "$(cat docs/openapi.json)" ] || stale docs/openapi.json
(cd frontend && npm run --silent generate -- --check) || stale frontend/src/api/schema.d.ts
