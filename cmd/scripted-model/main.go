// Command scripted-model serves the scripted model on loopback, for the browser tests.
//
//	scripted-model [--port N] --key KEY [--key KEY ...]
//
// It prints its address, such as http://127.0.0.1:41234, as its only line of output, and
// serves until it is signalled. Give the app --provider-url anthropic=ADDRESS and
// --provider-url openai=ADDRESS/v1.
//
// The model follows lines in a task's description, or those in its new comments if they
// have any:
//
//	script: say TEXT         stream TEXT
//	script: run COMMAND      run a shell command and wait for it
//	script: hold NAME        keep the reply open until NAME is released
//	script: finish COMMENT   mark the task as done, with COMMENT
//	script: fail STATUS      answer with that error, every time
//	script: cut              drop the connection, every time
//
// Given none, it says something, runs one command and finishes the task. Each completed call
// reports 1,000 input tokens, 2,000 read from the cache, 400 written to it and 100 of output.
//
// These routes steer it:
//
//	GET    /control/holds/NAME     answers once a reply has come to that hold
//	POST   /control/release/NAME   lets replies pass that hold, now and from now on
//	POST   /control/fail           {status, count?, type?, message?, headers?}: fails the next
//	                               model calls; status 402 is the provider's empty balance
//	DELETE /control/fail           drops the failures that are still to come
//	PUT    /control/keys           [KEY, ...]: replaces the accepted keys
//	GET    /control/requests       [{provider, key, model, status, prompt, conversation,
//	                               results, usage: {input, cacheRead, cacheWrite, output}}]
//
// ADDRESS/v1 also speaks chat completions, for OpenRouter and for endpoints. With --organisation in
// place of any key, it serves the stand-in organisation server of internal/den/standin instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/den/standin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func main() {
	port := flag.Int("port", 0, "the loopback port, or 0 for any that is free")
	var keys []string
	flag.Func("key", "an API key to accept; repeat it for more", func(key string) error {
		keys = append(keys, key)
		return nil
	})
	organisation := flag.Bool("organisation", false, "serve a stand-in organisation server instead")
	flag.Parse()
	if err := serve(*port, keys, *organisation); err != nil {
		fmt.Fprintln(os.Stderr, "scripted-model:", err)
		os.Exit(1)
	}
}

func serve(port int, keys []string, organisation bool) error {
	handler := scripted.New(nil, keys...).Control()
	if organisation {
		handler = standin.New()
	} else if len(keys) == 0 {
		return errors.New("give at least one --key to accept")
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}
