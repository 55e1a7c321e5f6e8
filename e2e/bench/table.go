package main

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// table is printed as Markdown. Its first row is the heading.
type table [][]any

func (t *table) add(cells ...any) { *t = append(*t, cells) }

func (t table) show() { fmt.Print("\n", t) }

func (t table) String() string {
	var text strings.Builder
	for i, row := range t {
		for _, cell := range row {
			fmt.Fprintf(&text, "| %s ", cellText(cell))
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

// ratio is how many times one figure is another.
type ratio float64

func (r ratio) String() string { return figure(float64(r)) + "x" }

// verdict is whether a goal is met.
type verdict bool

func (v verdict) String() string {
	if v {
		return "met"
	}
	return "**missed**"
}

func cellText(cell any) string {
	duration, ok := cell.(time.Duration)
	switch {
	case !ok:
		return fmt.Sprint(cell)
	case duration >= time.Second:
		return figure(duration.Seconds()) + " s"
	default:
		return figure(duration.Seconds()*1000) + " ms"
	}
}

// figure drops the digits that would be noise.
func figure(value float64) string {
	decimals := 0
	switch {
	case value < 10:
		decimals = 2
	case value < 100:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func hardware() string {
	about := fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if model, err := procField("/proc/cpuinfo", "model name"); err == nil {
		about += " of " + model
	}
	if memory, err := procSize("/proc/meminfo", "MemTotal"); err == nil {
		about += fmt.Sprintf(", %.0f GiB", float64(memory)/(1<<30))
	}
	return about + ", " + runtime.Version()
}
