// Command app is the instance as the soak runs it: with short delays and little patience, and with a
// wall clock that is off by the latest duration on its standard input. It starts once it has read
// the first, prints its address, and quits when the input ends.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/instance"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
)

func main() {
	dataDir := flag.String("data-dir", "", "the data folder")
	supervisor := flag.String("supervisor", "", "the path of paperclip-runnerd")
	model := flag.String("model", "", "the address that stands for Anthropic's")
	flag.Parse()

	var offset atomic.Int64
	lines := bufio.NewScanner(os.Stdin)
	setClock := func() bool {
		if !lines.Scan() {
			return false
		}
		given, err := time.ParseDuration(lines.Text())
		if err != nil {
			log.Fatal(err)
		}
		offset.Store(int64(given))
		return true
	}
	setClock()
	app, err := instance.Start(context.Background(), instance.Config{
		DataDir: *dataDir, Supervisor: *supervisor, ProviderURLs: map[provider.ID]string{provider.Anthropic: *model},
		Clock:     func() time.Time { return time.Now().Round(0).Add(time.Duration(offset.Load())) },
		Policy:    run.Policy{Retries: []time.Duration{100 * time.Millisecond, 500 * time.Millisecond}, FirstDelay: 200 * time.Millisecond, LongestDelay: time.Second},
		Interface: fstest.MapFS{}, Version: "soak", LinkPatience: 4 * time.Second,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(app.URL)
	for setClock() {
	}
	if err := app.Close(); err != nil {
		log.Fatal(err)
	}
}
