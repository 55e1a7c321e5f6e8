package transfer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

const (
	maxUploads = 4
	maxParts   = 1024
)

// NewUpload announces a zip archive that will arrive in parts, all but the last of one size.
type NewUpload struct {
	TotalBytes    int64  `json:"totalBytes" minimum:"1"`
	PartSizeBytes int64  `json:"partSizeBytes" minimum:"1"`
	ZipSHA256     string `json:"zipSha256,omitempty" doc:"Checked if given."`
}

// StartedUpload says which parts to send.
type StartedUpload struct {
	TransferID   string `json:"transferId"`
	MissingParts []int  `json:"missingParts"`
}

// upload is an archive on its way in. Its file has no name, so that not even a crash leaves it behind.
type upload struct {
	NewUpload
	id      string
	file    *os.File
	arrived []atomic.Bool
}

// uploads holds the latest few, oldest first.
type uploads struct {
	mu   sync.Mutex
	open []*upload
}

func (u *uploads) add(started *upload) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.open = append(u.open, started); len(u.open) > maxUploads {
		_ = u.open[0].file.Close() // Nothing in it is wanted.
		u.open = u.open[1:]
	}
}

func (u *uploads) find(by actor.Actor, id string) (*upload, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if at := slices.IndexFunc(u.open, func(open *upload) bool { return open.id == id }); at >= 0 {
		return u.open[at], nil
	}
	return nil, fault.New(fault.NotFound, "The app no longer has that upload. Choose the zip archive again.")
}

func (u *uploads) drop(unwanted func(*upload) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.open = slices.DeleteFunc(u.open, func(open *upload) bool {
		if !unwanted(open) {
			return false
		}
		_ = open.file.Close() // Nothing in it is wanted.
		return true
	})
}

// Close lets go of the uploads that were never imported.
func (s *Service) Close() { s.uploads.drop(func(*upload) bool { return true }) }

// StartUpload makes room for an archive. Only the latest four are kept.
func (s *Service) StartUpload(by actor.Actor, input NewUpload) (StartedUpload, error) {
	if err := by.RequireBoard(); err != nil {
		return StartedUpload{}, err
	}
	if input.TotalBytes > pack.MaxBytes {
		return StartedUpload{}, pack.ErrTooLarge
	}
	parts := (input.TotalBytes-1)/input.PartSizeBytes + 1
	if parts > maxParts {
		return StartedUpload{}, fault.New(fault.TooLarge, "An upload can have at most %d parts.", maxParts)
	}
	file, err := os.CreateTemp(string(s.Dir), ".upload-")
	if err != nil {
		return StartedUpload{}, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return StartedUpload{}, errors.Join(err, file.Close())
	}
	started := StartedUpload{TransferID: store.NewID()}
	for index := range int(parts) {
		started.MissingParts = append(started.MissingParts, index)
	}
	s.uploads.add(&upload{NewUpload: input, id: started.TransferID, file: file, arrived: make([]atomic.Bool, parts)})
	return started, nil
}

// PutPart stores one part of an upload, counted from zero. A part may be sent again.
func (s *Service) PutPart(by actor.Actor, id string, index int, content io.Reader) error {
	open, err := s.uploads.find(by, id)
	if err != nil {
		return err
	}
	if index < 0 || index >= len(open.arrived) {
		return fault.New(fault.NotFound, "The upload has the parts 0 to %d.", len(open.arrived)-1)
	}
	open.arrived[index].Store(false)
	offset := int64(index) * open.PartSizeBytes
	size := min(open.PartSizeBytes, open.TotalBytes-offset)
	written, err := io.Copy(io.NewOffsetWriter(open.file, offset), io.LimitReader(content, size))
	if err != nil {
		return err
	}
	if extra, _ := io.ReadFull(content, make([]byte, 1)); written != size || extra > 0 {
		return fault.New(fault.Refused, "Part %d must have %d bytes.", index, size)
	}
	open.arrived[index].Store(true)
	return nil
}

func (u *upload) read() (pack.Files, error) {
	for index := range u.arrived {
		if !u.arrived[index].Load() {
			return nil, fault.New(fault.Conflict, "Part %d of the upload has not arrived.", index)
		}
	}
	if u.ZipSHA256 != "" {
		hash := sha256.New()
		if _, err := io.Copy(hash, io.NewSectionReader(u.file, 0, u.TotalBytes)); err != nil {
			return nil, err
		}
		if !strings.EqualFold(hex.EncodeToString(hash.Sum(nil)), u.ZipSHA256) {
			return nil, fault.New(fault.Refused, "The upload does not have the hash that was announced. Send it again.")
		}
	}
	return pack.ReadZip(u.file, u.TotalBytes)
}
