#!/bin/sh
# Installs the pinned agent programs for the tests, and a Node that is new enough for them.
# All are then in .tools/agents/node_modules/.bin.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
bin=$tools/agents/node_modules/.bin

# Install scripts run the programs, so npm gets a new home and only the variables that reach its registry.
# The real Node comes first on the path, since a version manager's shim needs the real home.
npm_apart() {
	unwanted=$(node -p 'Object.keys(process.env)
		.filter((name) => /^\w+$/.test(name) && !/^(npm_.*|.*_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_.*|TMPDIR)$/i.test(name))
		.map((name) => "-u " + name).join(" ")')
	mkdir home
	# shellcheck disable=SC2086 # A list of words.
	env $unwanted HOME="$PWD/home" PATH="$(dirname "$(node -p process.execPath)"):$PATH" \
		npm_config_userconfig="${npm_config_userconfig:-$HOME/.npmrc}" npm_config_cache="$(npm config get cache)" \
		npm "$@" --no-audit --no-fund --no-update-notifier --loglevel=error
	rm -rf home
}

# fetch PINS TARGET NPM-ARGUMENTS installs what PINS locks, unless TARGET has that already.
fetch() {
	pins=$root/$1
	target=$tools/$2
	shift 2
	if cmp -s "$pins/package-lock.json" "$target/installed-lock.json" && [ -d "$target/node_modules/.bin" ]; then
		return
	fi
	echo "Installing agent programs into $target"
	rm -rf "$target"
	mkdir -p "$target"
	cp "$pins/package.json" "$pins/package-lock.json" "$pins/.npmrc" "$target"
	(cd "$target" && npm_apart "$@")
	cp "$pins/package-lock.json" "$target/installed-lock.json"
}

# Without optional packages, claude-agent-acp brings no second Claude Code, and opencode's script
# fetches the one build that suits this machine. npm ci would want every other build in the lock.
fetch tools/agents/acp acp-agents install --omit=optional &
acp=$!
fetch tools/agents agents ci
wait "$acp"
for program in claude-agent-acp opencode; do
	ln -sf "../../../acp-agents/node_modules/.bin/$program" "$bin/$program"
done

if node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)'; then
	rm -f "$bin/node"
	exit 0
fi
if [ ! -x "$tools/node/bin/node" ]; then
	if ! command -v micromamba >/dev/null 2>&1; then
		echo "claude-agent-acp needs Node 22 or later. Install that, or micromamba, which then fetches it." >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$tools/node" --override-channels --channel conda-forge nodejs=26.10.0
fi
ln -sf ../../../node/bin/node "$bin/node"
