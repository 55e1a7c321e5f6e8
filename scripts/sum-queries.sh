#!/bin/sh
# Prints sqlc's version, which is its argument, and the checksums of all that sqlc reads and writes.
# `make generate` keeps them, so stale code is found without the minutes that compiling sqlc takes.
set -eu
cd "$(dirname "$0")/.."

echo "sqlc $1"
cksum sqlc.yaml internal/store/migrations/*.sql internal/store/queries/*.sql internal/store/db/*.go | LC_ALL=C sort -k 3
