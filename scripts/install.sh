#!/bin/sh
# Copies build/bin, a desktop entry and an icon under DESTDIR/PREFIX; with --remove, takes them away.
set -eu

prefix=${PREFIX:-}
if [ -z "$prefix" ]; then
	if [ "$(id -u)" = 0 ]; then prefix=/usr/local; else prefix=$HOME/.local; fi
fi
case $prefix in
/*) ;;
\~/*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac

root=${DESTDIR:-}$prefix
programs="paperclip-desktop paperclip-server paperclip-runnerd"
entry=$root/share/applications/paperclip-desktop.desktop
icon=$root/share/icons/hicolor/scalable/apps/paperclip-desktop.svg

if [ "${1:-}" = --remove ]; then
	for program in $programs; do rm -f "$root/bin/$program"; done
	rm -f "$entry" "$icon"
	echo "Removed Paperclip Desktop from $prefix. Your data and keys were left alone."
	exit 0
fi

mkdir -p "$root/bin"
for program in $programs; do install -m 755 "build/bin/$program" "$root/bin/$program"; done

if [ "$(uname -s)" = Linux ]; then
	mkdir -p "$(dirname "$entry")" "$(dirname "$icon")"
	install -m 644 build/appicon.svg "$icon"
	# A launcher's PATH may lack the prefix, so Exec is a full path, quoted as the entry format asks.
	quoted=$(printf '%s' "$prefix/bin/paperclip-desktop" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	{
		grep -v '^Exec=' build/linux/paperclip-desktop.desktop
		printf 'Exec="%s"\n' "$quoted"
	} >"$entry"
	chmod 644 "$entry"
fi

echo "Installed Paperclip Desktop in $prefix/bin."
case ":$PATH:" in
*":$prefix/bin:"*) ;;
*) echo "Add that folder to PATH to start it from a terminal." ;;
esac
