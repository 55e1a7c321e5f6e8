# scripts/package-linux.sh sets the variables. There are no install scripts: the system's own
# triggers index icons and desktop entries, and removing the app must not touch anyone's data.
name: paperclip-desktop
version: ${PACKAGE_VERSION}
version_schema: none
release: "1"
arch: ${PACKAGE_ARCH}
section: devel
maintainer: The Paperclip Desktop authors
homepage: https://github.com/paperclip-desktop/paperclip-desktop
license: MIT
description: |-
  Run a company of AI agents on this computer
  Connect Claude or OpenAI, write tasks, and watch Claude Code or Codex work on
  them. Your work stays on this computer, and your keys stay in its keychain.

# Patterns, not trees, so that the .rpm does not claim folders such as /usr/bin.
contents:
  - { src: build/stage/bin/*, dst: /usr/bin }
  - { src: build/stage/lib/paperclip-desktop, dst: /usr/lib/paperclip-desktop, type: tree }
  - { src: build/stage/share/**/*, dst: /usr/share }
  - { dst: /usr/share/doc/paperclip-desktop, type: dir, packager: rpm }

overrides:
  deb:
    depends:
      - libc6 (>= ${PACKAGE_GLIBC})
      - libgtk-3-0 | libgtk-3-0t64
      - libwebkit2gtk-4.1-0
    recommends: [gnome-keyring | kwallet6 | keepassxc, bubblewrap, git, curl, xdg-utils]
    suggests: [npm]
  rpm:
    # Distributions name these packages differently, and the libraries alike.
    depends:
      - libc.so.6(GLIBC_${PACKAGE_GLIBC})(64bit)
      - libgtk-3.so.0()(64bit)
      - libwebkit2gtk-4.1.so.0()(64bit)
    recommends: [gnome-keyring, bubblewrap, git, curl, xdg-utils]
    suggests: [npm]

rpm:
  # The default is the name of the computer that built it.
  buildhost: localhost
