#!/bin/sh
# Packs the bundle in build/stage into a disk image in build/packages, with its checksum. The
# argument is the version. The image is signed if MACOS_SIGNING_IDENTITY is set, and notarised if
# APPLE_API_KEY_FILE, APPLE_API_KEY_ID and APPLE_API_ISSUER are too.
set -eu
cd "$(dirname "$0")/.."

app="build/stage/Paperclip Desktop.app"
out=build/packages
image=paperclip-desktop-$1-macos-universal.dmg
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

notary() {
	xcrun notarytool "$@" --key "$APPLE_API_KEY_FILE" --key-id "${APPLE_API_KEY_ID:?}" --issuer "${APPLE_API_ISSUER:?}"
}

# notarise UPLOAD TARGET. notarytool succeeds when Apple has answered, whatever the answer.
notarise() {
	notary submit "$1" --wait --timeout 45m --output-format json >"$work/answer.json"
	if [ "$(plutil -extract status raw -o - "$work/answer.json")" != Accepted ]; then
		notary log "$(plutil -extract id raw -o - "$work/answer.json")" >&2
		echo "Apple did not notarise $2. Its reasons are above." >&2
		exit 1
	fi
	xcrun stapler staple "$2"
}

if [ -n "${APPLE_API_KEY_FILE:-}" ]; then
	: "${MACOS_SIGNING_IDENTITY:?Apple notarises only what is signed with a Developer ID}"
	# With a ticket of its own, the app opens offline after it has been copied out of the image.
	ditto -c -k --keepParent "$app" "$work/app.zip"
	notarise "$work/app.zip" "$app"
fi

rm -rf $out
mkdir $out "$work/volume"
ditto "$app" "$work/volume/Paperclip Desktop.app"
ln -s /Applications "$work/volume/Applications"
# hdiutil now and then finds its new volume busy with the system's scanners.
for attempt in 1 2 3; do
	hdiutil create -ov -volname "Paperclip Desktop" -fs HFS+ -format UDZO -srcfolder "$work/volume" "$out/$image" && break
	[ $attempt -lt 3 ] || exit 1
	sleep 5
done

if [ -n "${MACOS_SIGNING_IDENTITY:-}" ]; then codesign --timestamp --sign "$MACOS_SIGNING_IDENTITY" "$out/$image"; fi
if [ -n "${APPLE_API_KEY_FILE:-}" ]; then notarise "$out/$image" "$out/$image"; fi
(cd $out && shasum -a 256 "$image" >SHA256SUMS)
echo "The disk image is in $out."
