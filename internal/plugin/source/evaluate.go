package source

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// printManifest marks its line, since the module may print too.
const printManifest = `const [file, mark] = process.argv.slice(1);
import(require("node:url").pathToFileURL(file).href)
  .then((module) => process.stdout.write("\n" + mark + JSON.stringify(module.default ?? module) + "\n", () => process.exit(0)))
  .catch((error) => process.stderr.write("\n" + mark + String(error?.message ?? error), () => process.exit(1)));`

// evaluate runs a manifest that is code, before the user has agreed to anything. So Node.js is told
// to let it write no file and start no program, and it is given only the variables that Node.js needs.
func (r Reader) evaluate(ctx context.Context, p Package, path string) ([]byte, error) {
	node, err := r.Programs.Node(ctx)
	if err != nil {
		return nil, err
	}
	readable := "*"
	// Node.js would take these two characters for its own syntax.
	if tree, err := filepath.EvalSymlinks(p.Tree); err == nil && p.Tree != "" && !strings.ContainsAny(tree, ",*") {
		readable = tree
		path, _ = filepath.EvalSymlinks(path)
	}
	flag := "--permission"
	if !node.AtLeast(23, 5) && (node.Major != 22 || !node.AtLeast(22, 13)) {
		flag = "--experimental-permission"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Patience, fault.New(fault.Refused, "The plugin's manifest did not load within %s.", r.Patience))
	defer cancel()
	mark := rand.Text()
	stdout, stderr, err := r.run(ctx, environment.Spec{
		Path: node.Path, Args: []string{flag, "--allow-fs-read=" + readable, "--no-warnings", "-e", printManifest, path, mark}, Dir: p.Root, Env: node.Variables,
	})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if _, printed, found := strings.Cut(stdout, "\n"+mark); found {
		line, _, _ := strings.Cut(printed, "\n")
		return []byte(line), nil
	}
	if _, reason, found := strings.Cut(stderr, mark); found {
		stderr = reason
	}
	reason := cmp.Or(text.Line(stderr, 500), "it gave no value, or printed too much")
	return nil, fault.New(fault.Refused, "The plugin's manifest did not load: %s", text.Sentence(reason))
}

// run returns the start of what a program prints. The end of ctx ends the program.
func (r Reader) run(ctx context.Context, spec environment.Spec) (stdout, stderr string, err error) {
	process, err := r.Environment.Start(ctx, spec)
	if err != nil {
		return "", "", err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	_ = process.Stdin().Close()
	head := func(output io.Reader) string {
		kept, _ := io.ReadAll(io.LimitReader(output, 2*manifest.MaxBytes))
		_, _ = io.Copy(io.Discard, output)
		return string(kept)
	}
	var reading sync.WaitGroup
	reading.Go(func() { stderr = head(process.Stderr()) })
	stdout = head(process.Stdout())
	reading.Wait()
	_, err = process.Wait()
	return stdout, stderr, cmp.Or(ctx.Err(), err)
}
