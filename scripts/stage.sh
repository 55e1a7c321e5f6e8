#!/bin/sh
# Lays out in build/stage what an installation holds, with the script that installs it. Every
# package is made from that folder. The arguments are the version and the folder of the programs.
set -eu
cd "$(dirname "$0")/.."
umask 022

version=$1
programs=$2
stage=build/stage
name=paperclip-desktop

# put MODE SOURCE TARGET
put() {
	mkdir -p "$(dirname "$3")"
	install -m "$1" "$2" "$3"
}

# put_app PROGRAMS DOCUMENTS RESOURCES. The app looks for its supervisor beside itself.
put_app() {
	for program in $name paperclip-server paperclip-runnerd; do put 755 "$programs/$program" "$1/$program"; done
	put 644 LICENSE "$2/copyright"
	put 644 build/bin/NOTICES.txt "$2/NOTICES.txt"
	for file in plugins/daytona/daytona remote/paperclip-runnerd-linux-amd64 remote/paperclip-runnerd-linux-arm64; do
		put 755 "$programs/$file" "$3/$file"
	done
	put 644 plugins/daytona/paperclip-plugin.json "$3/plugins/daytona/paperclip-plugin.json"
}

stage_linux() {
	share=$stage/share
	put_app $stage/bin $share/doc/$name $stage/lib/$name
	put 644 build/linux/$name.desktop $share/applications/$name.desktop
	put 644 build/appicon.svg $share/icons/hicolor/scalable/apps/$name.svg
	for size in 16 24 32 48 64 128 256 512; do
		put 644 build/icons/$size.png $share/icons/hicolor/${size}x$size/apps/$name.png
	done
	mkdir $share/metainfo
	metainfo=io.github.paperclip_desktop.PaperclipDesktop.metainfo.xml
	day=$(date -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}" +%F)
	sed -e "s/@VERSION@/$(echo "$version" | tr - '~')/" -e "s/@DATE@/$day/" build/linux/$metainfo >$share/metainfo/$metainfo
}

stage_darwin() {
	app="$stage/Paperclip Desktop.app"
	put_app "$app/Contents/MacOS" "$app/Contents/Resources" "$app/Contents/Resources"
	# A bundle's version is three numbers and nothing else.
	sed "s|<string>0\.0\.0</string>|<string>${version%%[-+]*}</string>|" build/darwin/Info.plist >"$app/Contents/Info.plist"
	plutil -lint "$app/Contents/Info.plist"

	iconset=$stage/icon.iconset
	for size in 16 32 128 256 512; do
		put 644 build/icons/$size.png $iconset/icon_${size}x$size.png
		put 644 build/icons/$((size * 2)).png $iconset/icon_${size}x$size@2x.png
	done
	iconutil --convert icns --output "$app/Contents/Resources/iconfile.icns" $iconset
	rm -r $iconset

	# Code is signed from the inside out. With no identity, the signature is good on this Mac only.
	set -- --force --options runtime --sign "${MACOS_SIGNING_IDENTITY:--}"
	if [ -n "${MACOS_SIGNING_IDENTITY:-}" ]; then set -- "$@" --timestamp; fi
	codesign "$@" "$app/Contents/MacOS/paperclip-server" "$app/Contents/MacOS/paperclip-runnerd" \
		"$app/Contents/Resources/plugins/daytona/daytona"
	codesign "$@" "$app"
	codesign --verify --deep --strict "$app"
}

rm -rf $stage
put 755 scripts/install.sh $stage/install.sh
if [ "$(uname -s)" = Darwin ]; then stage_darwin; else stage_linux; fi
