# A tag such as v1.2.0 makes a draft release. A run started by hand only keeps the packages.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    # A package needs the glibc that it was built on, so this is the oldest supported system.
    container:
      image: debian:12
      options: --init --shm-size=1g
    steps:
      - name: Install git and a compiler
        run: |
          apt-get update
          apt-get install -y --no-install-recommends build-essential ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Build the packages, and try each
        run: GOFLAGS=-trimpath SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) make test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/packages/paperclip-desktop-*
          if-no-files-found: error

  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Allow the user namespaces that sandboxes use
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 150
    env:
      SIGN: ${{ secrets.MACOS_CERTIFICATE != '' }}
      NOTARISE: ${{ secrets.APPLE_API_KEY != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: brew install fish
      # The tests run agent programs, so they end before any secret is on the machine.
      - run: make test
      - name: Import the signing certificate
        if: env.SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -t 10800 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          identity=$(security find-identity -v -p codesigning "$keychain" | awk '/Developer ID Application/ { print $2; exit }')
          echo "MACOS_SIGNING_IDENTITY=${identity:?MACOS_CERTIFICATE holds no valid Developer ID Application identity}" >>"$GITHUB_ENV"
      - name: Import the notary key
        if: env.NOTARISE == 'true'
        env:
          KEY: ${{ secrets.APPLE_API_KEY }}
        run: |
          printf '%s\n' "$KEY" >"$RUNNER_TEMP/notary.p8"
          echo "APPLE_API_KEY_FILE=$RUNNER_TEMP/notary.p8" >>"$GITHUB_ENV"
      - run: make package
        env:
          GOFLAGS: -trimpath
          APPLE_API_KEY_ID: ${{ secrets.APPLE_API_KEY_ID }}
          APPLE_API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
      - name: Remove the secrets
        if: always()
        run: rm -f "$RUNNER_TEMP"/{signing.keychain-db,certificate.p12,notary.p8}
      - name: Try the app in the disk image
        run: |
          hdiutil attach -nobrowse -readonly -mountpoint "$RUNNER_TEMP/volume" build/packages/*.dmg
          app="$RUNNER_TEMP/volume/Paperclip Desktop.app"
          for program in "$app"/Contents/MacOS/*; do lipo "$program" -verify_arch arm64 x86_64; done
          codesign --verify --deep --strict "$app"
          "$app/Contents/MacOS/paperclip-desktop" version
          if [ "$NOTARISE" = true ]; then
            spctl --assess --type execute --verbose "$app"
          else
            echo "::warning::The app is not notarised, so macOS will refuse to open it with a double click."
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages/paperclip-desktop-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, check, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          sha256sum paperclip-desktop-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --prerelease="$PRERELEASE" \
            paperclip-desktop-* SHA256SUMS
