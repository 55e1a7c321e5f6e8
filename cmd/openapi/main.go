// Command openapi prints the API's OpenAPI document.
package main

import (
	"fmt"
	"os"

	"github.com/paperclip-desktop/paperclip-desktop/internal/api"
)

func main() {
	document, err := api.New(api.Config{}).Document()
	if err != nil {
		fmt.Fprintln(os.Stderr, "openapi:", err)
		os.Exit(1)
	}
	fmt.Println(string(document))
}
