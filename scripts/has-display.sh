#!/bin/sh
# Succeeds if there is a screen to open a window on.
if [ "$(uname -s)" = Darwin ]; then
	[ -z "${SSH_CONNECTION:-}" ]
else
	[ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]
fi
