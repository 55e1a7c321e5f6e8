// Bench measures the built app, and prints the tables of docs/performance.md. `make bench` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A section is one set of measurements. It prints its own tables, and stops whatever it starts.
type section struct {
	name string
	run  func(context.Context, *bench) error
}

var sections = []section{
	{"api", measureAPI},
	{"gateway", measureGateway},
	{"scale", measureScale},
	{"load", measureLoad},
	{"window", measureWindow},
	{"idle", measureIdle},
	{"transcript", measureTranscript},
}

// bench is what every section is given.
type bench struct {
	// bin is the folder of the built programs, and tools that of the installed ones. Both are absolute.
	bin, tools string
	// scratch is removed at the end. Other users may pass through it.
	scratch string
	// withPaperclip asks for Paperclip to be measured too.
	withPaperclip bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	var b bench
	only := flag.String("only", "", "the sections to run, with commas between them; all if empty")
	flag.StringVar(&b.bin, "bin", "build/bin", "the folder of the built programs")
	flag.StringVar(&b.tools, "tools", ".tools", "the folder of the installed tools")
	flag.BoolVar(&b.withPaperclip, "paperclip", false, "measure Paperclip too")
	flag.Parse()
	chosen, err := choose(sections, *only)
	if err != nil {
		return err
	}
	for _, path := range []*string{&b.bin, &b.tools} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp("", "bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := os.Chmod(b.scratch, 0o711); err != nil {
		return err
	}

	fmt.Println("Measured on", hardware()+".")
	for _, section := range chosen {
		fmt.Printf("\n## %s\n", section.name)
		if err := section.run(ctx, &b); err != nil {
			return fmt.Errorf("%s: %w", section.name, err)
		}
	}
	return nil
}

// choose returns the sections that only names, or all if it is empty.
func choose(all []section, only string) ([]section, error) {
	if only == "" {
		return all, nil
	}
	var names []string
	for _, section := range all {
		names = append(names, section.name)
	}
	var chosen []section
	for name := range strings.SplitSeq(only, ",") {
		at := slices.Index(names, name)
		if at < 0 {
			return nil, fmt.Errorf("there is no section %q; there are %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

// folder makes an empty folder that lasts until the end.
func (b *bench) folder(name string) (string, error) { return os.MkdirTemp(b.scratch, name+"-") }
