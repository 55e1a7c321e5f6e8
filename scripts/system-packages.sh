#!/bin/sh
# Makes sure that the system has what is needed to build the "window", to "test", to test the
# "packages", or to run "shellcheck".
# It installs what is missing with apt if it may; otherwise it prints the command and fails.
# shellcheck disable=SC2317,SC2329 # The checks are called by name, through need.
set -eu

missing=

have() { command -v "$1" >/dev/null 2>&1; }
have_library() { pkg-config --exists "$1" 2>/dev/null; }
have_browser() { [ -n "${CHROMIUM:-}" ] || have chromium-headless-shell || have chromium || have chromium-browser || have google-chrome; }
have_accessibility() { [ -x /usr/libexec/at-spi2-registryd ] || [ -x /usr/lib/at-spi2-registryd ]; }
have_nss_wrapper() { [ -z "$(env LD_PRELOAD=libnss_wrapper.so true 2>&1)" ]; }
have_sshd() { have sshd || [ -x /usr/sbin/sshd ]; }
have_font() { [ -n "$(fc-list "$@" 2>/dev/null)" ]; }

# need APT DNF PACMAN CHECK... notes the package, by this system's name for it, if CHECK fails.
need() {
	case $manager in
	dnf) package=$2 ;;
	pacman) package=$3 ;;
	*) package=$1 ;;
	esac
	shift 3
	"$@" || missing="$missing $package"
}

find_missing() {
	missing=
	case $1 in
	window)
		need pkg-config pkgconf pkgconf have pkg-config
		need libgtk-3-dev gtk3-devel gtk3 have_library gtk+-3.0
		need libwebkit2gtk-4.1-dev webkit2gtk4.1-devel webkit2gtk-4.1 have_library webkit2gtk-4.1
		;;
	test)
		need git git git have git
		need curl curl curl have curl
		need zsh zsh zsh have zsh
		need fish fish fish have fish
		need openssh-client openssh-clients openssh have ssh-agent
		need openssh-server openssh-server openssh have_sshd
		need libnss-wrapper nss_wrapper nss_wrapper have_nss_wrapper
		need procps procps-ng procps-ng have ps
		need bubblewrap bubblewrap bubblewrap have bwrap
		need dbus dbus-daemon dbus have dbus-daemon
		need gnome-keyring gnome-keyring gnome-keyring have gnome-keyring-daemon
		need libglib2.0-bin glib2 glib2 have gdbus
		need chromium-headless-shell chromium chromium have_browser
		need xvfb xorg-x11-server-Xvfb xorg-server-xvfb have Xvfb
		need openbox openbox openbox have openbox
		need xdotool xdotool xdotool have xdotool
		need wmctrl wmctrl wmctrl have wmctrl
		need at-spi2-core at-spi2-core at-spi2-core have_accessibility
		need fonts-dejavu-core dejavu-sans-fonts ttf-dejavu have_font
		need fonts-noto-cjk google-noto-sans-cjk-fonts noto-fonts-cjk have_font :lang=ja
		;;
	packages)
		need rpm rpm rpm-tools have rpm
		need desktop-file-utils desktop-file-utils desktop-file-utils have desktop-file-validate
		need appstream appstream appstream have appstreamcli
		;;
	shellcheck) need shellcheck ShellCheck shellcheck have shellcheck ;;
	*)
		echo "usage: $0 window|test|packages|shellcheck" >&2
		exit 2
		;;
	esac
}

refuse() {
	printf 'Some system packages are missing. Install them with:\n\n    %s\n\n' "$1" >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif [ -t 0 ]; then
		sudo "$@"
	else
		sudo -n "$@"
	fi
}

install_with_apt() {
	[ "$(id -u)" = 0 ] || have sudo || return 1
	as_root true || return 1
	# One unreachable source fails the update, yet the others may have all that is needed.
	as_root apt-get update -qq || true
	# shellcheck disable=SC2086 # A list of words.
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 $missing
}

# macOS has its web view and its keychain built in.
if [ "$(uname -s)" = Darwin ]; then
	case ${1:-} in
	test)
		have fish || missing=" fish"
		have_browser || [ -d "/Applications/Google Chrome.app" ] || missing="$missing google-chrome"
		;;
	shellcheck) have shellcheck || missing=" shellcheck" ;;
	esac
	[ -z "$missing" ] || refuse "brew install$missing"
	exit 0
fi

manager=unknown
for candidate in pacman dnf apt-get; do
	if have $candidate; then manager=$candidate; fi
done

find_missing "${1:-}"
[ -n "$missing" ] || exit 0

if [ $manager = apt-get ]; then
	echo "Trying to install these system packages with apt:$missing"
	if install_with_apt; then find_missing "$1"; fi
	[ -n "$missing" ] || exit 0
fi

case $manager in
apt-get) advice="sudo apt-get update && sudo apt-get install$missing" ;;
dnf) advice="sudo dnf install$missing" ;;
pacman) advice="sudo pacman -S --needed$missing" ;;
*) advice="your package manager (Debian's names are:$missing)" ;;
esac
refuse "$advice"
