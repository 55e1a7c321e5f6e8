//go:build desktop

// Bare is the least that a Wails window can be, which the bench holds the app's window against.
// Its argument is the folder of the page to show, or an address to go to.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give a page's folder or address")
	}
	page := os.Args[1]
	assets := &assetserver.Options{Assets: os.DirFS(page)}
	if strings.HasPrefix(page, "http://") {
		assets = &assetserver.Options{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, "<script>location.replace(%q)</script>", page)
		})}
	}
	if err := wails.Run(&options.App{Title: "Bare", Width: 1280, Height: 820, AssetServer: assets}); err != nil {
		log.Fatal(err)
	}
}
