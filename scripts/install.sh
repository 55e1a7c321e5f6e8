#!/bin/sh
# Installs the Paperclip Desktop that lies beside this script; with --remove, takes it away.
# PREFIX says where: ~/.local, or /usr/local for root. DESTDIR is put before every path.
set -eu
umask 022

here=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
name=paperclip-desktop
programs="$name paperclip-server paperclip-runnerd"
bundle="Paperclip Desktop.app"

fail() {
	echo "$1" >&2
	exit 1
}

if [ "$(id -u)" = 0 ]; then
	prefix=${PREFIX:-/usr/local} applications=/Applications
else
	prefix=${PREFIX:-$HOME/.local} applications=$HOME/Applications
fi
case $prefix in
/*) ;;
\~ | \~/*) prefix=$HOME${prefix#?} ;;
*) prefix=$PWD/$prefix ;;
esac
if [ -n "${PREFIX:-}" ]; then applications=$prefix/Applications; fi
root=${DESTDIR:-}$prefix

require_writable() {
	{ mkdir -p "$1" && [ -w "$1" ]; } 2>/dev/null ||
		fail "You cannot write to $1. Choose another place with PREFIX, or run this with sudo."
}

# Launchers keep indexes of icons and of who opens which links. With DESTDIR, those are a package's job.
refresh_launchers() {
	[ -z "${DESTDIR:-}" ] || return 0
	update-desktop-database --quiet "$root/share/applications" 2>/dev/null || true
	if [ -f "$root/share/icons/hicolor/icon-theme.cache" ]; then
		gtk-update-icon-cache --quiet --force --ignore-theme-index "$root/share/icons/hicolor" 2>/dev/null || true
	fi
}

install_linux() {
	require_writable "$root/share"
	require_writable "$root/lib"
	(cd "$here" && find bin lib share -type f) | while read -r file; do
		case $file in *.json) mode=644 ;; bin/* | lib/*) mode=755 ;; *) mode=644 ;; esac
		install -D -m $mode "$here/$file" "$root/$file"
	done
	# A launcher's PATH may lack the prefix, so Exec is a full path, quoted as the entry format asks.
	entry=share/applications/$name.desktop
	quoted=$(printf '%s' "$prefix/bin/$name" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	# GLib looks for the program before it undoes the quoting of a percent sign.
	case $prefix in *%*) through="env " ;; *) through= ;; esac
	{
		grep -v '^Exec=' "$here/$entry"
		printf 'Exec=%s"%s" %%u\n' "$through" "$quoted"
	} >"$root/$entry"
	refresh_launchers
	echo "Installed Paperclip Desktop in $prefix."
}

remove_linux() {
	rm -f "$root/share/applications/$name.desktop" "$root"/share/icons/hicolor/*/apps/$name.* \
		"$root/share/metainfo/io.github.paperclip_desktop.PaperclipDesktop.metainfo.xml"
	rm -rf "$root/share/doc/$name" "$root/lib/${name:?}"
	refresh_launchers
}

install_darwin() {
	require_writable "${DESTDIR:-}$applications"
	# macOS kills a signed program whose file was overwritten in place.
	remove_darwin
	ditto "$here/$bundle" "${DESTDIR:-}$applications/$bundle"
	for program in $programs; do ln -sf "$applications/$bundle/Contents/MacOS/$program" "$root/bin/$program"; done
	echo "Installed Paperclip Desktop in $applications."
}

remove_darwin() { rm -rf "${DESTDIR:-}$applications/${bundle:?}"; }

if [ "$(uname -s)" = Darwin ]; then system=darwin; else system=linux; fi

case ${1:-} in
--remove)
	[ -e "$root/bin/$name" ] || [ -L "$root/bin/$name" ] ||
		fail "Paperclip Desktop is not installed in $prefix. If it is elsewhere, say where with PREFIX."
	require_writable "$root/bin"
	remove_$system
	for program in $programs; do rm -f "$root/bin/$program"; done
	echo "Removed Paperclip Desktop from $prefix. Your data and keys were left alone."
	;;
'')
	[ -d "$here/bin" ] || [ -d "$here/$bundle" ] || fail "There is no app beside this script. In the sources, run make install."
	require_writable "$root/bin"
	install_$system
	case ":$PATH:" in
	*":$prefix/bin:"*) ;;
	*) echo "Add $prefix/bin to PATH to start it from a terminal." ;;
	esac
	;;
*) fail "usage: [PREFIX=folder] $0 [--remove]" ;;
esac
