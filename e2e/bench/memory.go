package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// size is a number of bytes.
type size int64

func (s size) String() string { return figure(float64(s)/(1<<20)) + " MiB" }

// treeMemory adds up the proportional set size (PSS) of a process and all below it, which counts
// a page that several share only once. It needs Linux.
func treeMemory(pid int) (size, error) {
	if _, err := processMemory(pid); err != nil {
		return 0, fmt.Errorf("memory is read from Linux's /proc: %w", err)
	}
	var total size
	for _, member := range processTree(pid) {
		used, err := processMemory(member)
		if ended := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH); err != nil && !ended {
			return 0, err
		}
		total += used
	}
	return total, nil
}

func processMemory(pid int) (size, error) {
	return procSize(fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss")
}

// install returns a bench on copies of the programs, unpacked from a tarball as a user's are.
// The originals would distort PSS both ways: another process may share their pages, and Linux can
// cache a file that was just linked in pages of 2 MB, all of which count once a byte is read.
func (b *bench) install(programs ...string) (*bench, error) {
	installed := *b
	var err error
	if installed.bin, err = b.folder("bin"); err != nil {
		return nil, err
	}
	pack := exec.Command("tar", append([]string{"-C", b.bin, "-cf", "-"}, programs...)...)
	archive, err := pack.Output()
	if err != nil {
		return nil, fmt.Errorf("pack the programs in %s: %w", b.bin, err)
	}
	unpack := exec.Command("tar", "-C", installed.bin, "-xf", "-")
	unpack.Stdin = bytes.NewReader(archive)
	return &installed, unpack.Run()
}

// processTree returns a process and all its descendants.
func processTree(pid int) []int {
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		// A process that has just ended has no parent, and so is left out.
		field, _ := procField(file, "PPid")
		parent, _ := strconv.Atoi(field)
		child, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		children[parent] = append(children[parent], child)
	}
	tree := []int{pid}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i]]...)
	}
	return tree
}

// procField returns the value of the first "name: value" line in a file.
func procField(file, name string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s: %w", file, name, fs.ErrNotExist)
}

func procSize(file, name string) (size, error) {
	field, err := procField(file, name)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSuffix(field, " kB"), 10, 64)
	return size(kibibytes << 10), err
}
