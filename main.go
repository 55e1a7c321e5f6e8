// Paperclip Desktop runs a company of AI agents on one computer.
//
// Built with the tags desktop, production and webkit2_41 it has a window. Built
// without them it has the same commands, and needs no GTK.
package main

import (
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/internal/cli"
)

func main() {
	os.Exit(cli.Main(newWindow()))
}
