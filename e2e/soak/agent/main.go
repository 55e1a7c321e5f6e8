// Command agent is the soak's scripted agent. With the argument "acp" it is a native agent that
// speaks ACP and uses the tools. Otherwise it speaks as Claude Code's print mode does, and uses the API.
//
// A task's description is its script: "work", or "delegate" or "depend" followed by two agents' ids.
package main

import (
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// lingerArgument makes the program a child that only SIGKILL ends.
const lingerArgument = "linger"

func main() {
	var err error
	switch os.Args[1] {
	case lingerArgument:
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP)
		_ = os.Stdout.Close() // Its parent waits for this.
		time.Sleep(10 * time.Minute)
	case "acp":
		err = runNative()
	default:
		err = runLegacy()
	}
	if err != nil {
		log.Fatal(err)
	}
}
