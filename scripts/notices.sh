#!/bin/sh
# Prints the licences of the libraries and fonts inside the app. The argument is the window's build tags.
set -eu
cd "$(dirname "$0")/.."

# show NAME FOLDER
show() {
	for file in "$2"/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* "$2"/COPYING* "$2"/NOTICE*; do
		[ -f "$file" ] || continue
		printf '\n======== %s\n\n' "$1"
		cat "$file"
	done
}

modules=$(go list -deps -tags "$1" -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . ./cmd/paperclip-runnerd ./plugins/daytona)
packages=$(node -p 'Object.entries(require("./frontend/package-lock.json").packages)
	.filter(([folder, { dev }]) => folder && !dev).map(([folder]) => folder).join("\n")')

echo "Paperclip Desktop includes the following works, each under its own licence."
show Go "$(go env GOROOT)"
printf '%s\n' "$modules" | sort -u | while read -r name folder; do show "$name" "$folder"; done
printf '%s\n' "$packages" | while read -r folder; do show "${folder##*node_modules/}" "frontend/$folder"; done
