// Command vet makes the checks of go vet from source. For another system that takes seconds,
// where go vet would first compile every dependency for it.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
