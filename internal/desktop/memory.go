package desktop

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
)

// memoryFile is beside the database, not in it, so that a window can open when that does not.
const memoryFile = "window.json"

// The sizes of a window.
const (
	MinWidth, MinHeight         = 400, 480
	DefaultWidth, DefaultHeight = 1280, 820
	// largestSide keeps a damaged file from asking for more than a display server allows.
	largestSide = 16000
)

// Rect is part of the desktop, in logical pixels.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (r Rect) overlap(other Rect) int {
	across := min(r.X+r.Width, other.X+other.Width) - max(r.X, other.X)
	down := min(r.Y+r.Height, other.Y+other.Height) - max(r.Y, other.Y)
	return max(across, 0) * max(down, 0)
}

// Frame is a window's place.
type Frame struct {
	Rect
	Maximised bool `json:"maximised"`
}

// fit moves a frame wholly onto the screen that has most of it. One that is on none, or was
// never placed, goes to the middle of the first.
func (f Frame) fit(screens []Rect, placed bool) Frame {
	if len(screens) == 0 {
		return f
	}
	home, most := screens[0], 0
	for _, screen := range screens {
		if shared := f.overlap(screen); placed && shared > most {
			home, most = screen, shared
		}
	}
	f.Width, f.Height = min(f.Width, home.Width), min(f.Height, home.Height)
	if most == 0 {
		f.X, f.Y = home.X+(home.Width-f.Width)/2, home.Y+(home.Height-f.Height)/2
	}
	f.X = min(max(f.X, home.X), home.X+home.Width-f.Width)
	f.Y = min(max(f.Y, home.Y), home.Y+home.Height-f.Height)
	return f
}

// remembered is what one window hands on to the next.
type remembered struct {
	Frame  Frame   `json:"frame"`
	Placed bool    `json:"placed"`
	Zoom   float64 `json:"zoom"`
	Page   string  `json:"page"`
	// SaveFolder is where the last file was saved.
	SaveFolder string `json:"saveFolder,omitempty"`
}

// place keeps, for a maximised window, the size that it will go back to.
func (r *remembered) place(frame Frame) {
	r.Frame.Maximised = frame.Maximised
	if !frame.Maximised {
		r.Frame.Rect, r.Placed = frame.Rect, true
	}
}

type memory struct {
	folder string

	mu          sync.Mutex
	kept, saved remembered
}

// recall takes a missing or damaged file for a first start, since it holds nothing of value.
func recall(folder string) *memory {
	fresh := remembered{Frame: Frame{Rect: Rect{Width: DefaultWidth, Height: DefaultHeight}}, Zoom: 1, Page: "/"}
	kept := fresh
	if content, err := os.ReadFile(filepath.Join(folder, memoryFile)); err != nil || json.Unmarshal(content, &kept) != nil {
		kept = fresh
	}
	kept.Frame.Width = min(max(kept.Frame.Width, MinWidth), largestSide)
	kept.Frame.Height = min(max(kept.Frame.Height, MinHeight), largestSide)
	kept.Zoom = boundZoom(kept.Zoom)
	return &memory{folder: folder, kept: kept, saved: kept}
}

func boundZoom(factor float64) float64 { return min(max(factor, 0.5), 2) }

func (m *memory) get() remembered {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.kept
}

func (m *memory) update(save bool, change func(*remembered)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.kept)
	if !save || m.kept == m.saved {
		return
	}
	content, err := json.Marshal(m.kept)
	if err == nil {
		err = writeFile(filepath.Join(m.folder, memoryFile), bytes.NewReader(content))
	}
	if err != nil {
		slog.Warn("the window's place could not be saved", "error", err)
		return
	}
	m.saved = m.kept
}

// writeFile replaces a file in a folder that exists, or leaves it as it was.
func writeFile(path string, content io.Reader) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = atomicfile.Write(root, filepath.Base(path), content)
	return err
}
