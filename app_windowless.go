//go:build !desktop

package main

import "github.com/paperclip-desktop/paperclip-desktop/internal/cli"

func newWindow() cli.Window { return nil }
