package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"slices"
)

const (
	reportFile   = "report.json"
	reportFormat = 1
)

// imageName is the only kind of file that a folder serves. An image is named by its SHA-256.
var imageName = regexp.MustCompile(`^images/[0-9a-f]{64}\.png$`)

// Report is what `make fixtures` found.
type Report struct {
	Format int  `json:"format"`
	Base   Base `json:"base"`
	// Only is the filter on story ids, or empty.
	Only string `json:"only"`
	// Stories counts those compared, unchanged ones included.
	Stories int      `json:"stories"`
	Changes []Change `json:"changes"`
}

// Base is what the working tree was compared with.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Change is one story that needs a look.
type Change struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Name  string `json:"name"`
	// Kind is added, removed, changed, or failed for a story that looks the same but does not play.
	Kind  string `json:"kind"`
	Light Pair   `json:"light"`
	Dark  Pair   `json:"dark"`
	// BeforeFailure and AfterFailure say why the story did not play on that side.
	BeforeFailure string `json:"beforeFailure,omitempty"`
	AfterFailure  string `json:"afterFailure,omitempty"`

	// Fingerprint identifies the captures. It and the verdicts are added by Folder.Report.
	Fingerprint string   `json:"fingerprint"`
	Verdict     *Verdict `json:"verdict,omitempty"`
	// Outdated is a verdict on other captures of this story. It no longer counts.
	Outdated *Verdict `json:"outdated,omitempty"`
}

// Pair holds a story's captures in one theme. A side is nil where it has none.
type Pair struct {
	Before     *Image      `json:"before,omitempty"`
	After      *Image      `json:"after,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
}

// Image is a PNG file in the folder.
type Image struct {
	File   string `json:"file"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Difference is an image that is transparent except where two captures differ.
type Difference struct {
	Image

	Pixels int `json:"pixels"`
	// Top and Left place the first pixel that differs.
	Top  int `json:"top"`
	Left int `json:"left"`
}

func (p Pair) images() []*Image {
	images := []*Image{p.Before, p.After}
	if p.Difference != nil {
		images = append(images, &p.Difference.Image)
	}
	return slices.DeleteFunc(images, func(image *Image) bool { return image == nil })
}

func (c Change) fingerprint() string {
	sum := sha256.New()
	for _, image := range []*Image{c.Light.Before, c.Light.After, c.Dark.Before, c.Dark.After} {
		if image != nil {
			sum.Write([]byte(image.File))
		}
		sum.Write([]byte{0})
	}
	// A failure's wording can vary from run to run, so only the fact counts.
	sum.Write(fmt.Append(nil, c.AfterFailure != ""))
	return hex.EncodeToString(sum.Sum(nil))
}

// check's error completes the sentence "report.json cannot be used: …".
func (r Report) check(root *os.Root) error {
	if r.Format != reportFormat || r.Changes == nil {
		return fmt.Errorf("it is not a comparison in format %d", reportFormat)
	}
	seen := map[string]bool{}
	for _, change := range r.Changes {
		if change.ID == "" || seen[change.ID] {
			return fmt.Errorf("the story id %q is empty or listed twice", change.ID)
		}
		seen[change.ID] = true
		if !slices.Contains([]string{"added", "removed", "changed", "failed"}, change.Kind) {
			return fmt.Errorf("%s has the unknown kind %q", change.ID, change.Kind)
		}
		for _, image := range append(change.Light.images(), change.Dark.images()...) {
			if !imageName.MatchString(image.File) || image.Width <= 0 || image.Height <= 0 {
				return fmt.Errorf("%s names %q, which is not a capture", change.ID, image.File)
			}
			if _, err := root.Stat(image.File); err != nil {
				return fmt.Errorf("%s needs %s, which is not in the folder", change.ID, image.File)
			}
		}
	}
	return nil
}
