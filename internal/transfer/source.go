package transfer

import (
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

// Source says where a package is.
type Source struct {
	Type  string          `json:"type" doc:"inline or path."`
	Files map[string]File `json:"files,omitempty" doc:"For inline: the package's files by path."`
	// ExpectedFileCount lets Paperclip's clients notice a body that lost files.
	ExpectedFileCount *int   `json:"expectedFileCount,omitempty"`
	Path              string `json:"path,omitempty" doc:"For path: a folder or a zip archive on this computer."`
}

func (s Source) read() (pack.Files, error) {
	switch s.Type {
	case "inline":
		if len(s.Files) < optional.Value(s.ExpectedFileCount) {
			return nil, fault.New(fault.Refused, "Only %d of the package's %d files arrived.", len(s.Files), *s.ExpectedFileCount)
		}
		contents := make(map[string][]byte, len(s.Files))
		for name, file := range s.Files {
			contents[name] = file.content
		}
		return pack.ReadMap(contents)
	case "path":
		// File managers and terminals put quotes around a path that they copy.
		path, err := datadir.Expand(strings.Trim(strings.TrimSpace(s.Path), `"'`))
		if err != nil {
			return nil, err
		}
		return pack.ReadPath(path)
	case "github":
		return nil, fault.New(fault.Refused, "Packages are not fetched from GitHub. Download or clone the repository, and import its folder.")
	default:
		return nil, fault.New(fault.Invalid, "Give a source whose type is inline or path.")
	}
}

// File is a file in JSON: its text, or a BinaryFile.
type File struct {
	content []byte
	binary  bool
}

// BinaryFile is the JSON form of a file that is not text.
type BinaryFile struct {
	Encoding string `json:"encoding" enum:"base64"`
	Data     []byte `json:"data"`
}

// UnmarshalJSON reads either form.
func (f *File) UnmarshalJSON(data []byte) error {
	var content string
	if json.Unmarshal(data, &content) == nil {
		*f = File{content: []byte(content)}
		return nil
	}
	var encoded BinaryFile
	err := json.Unmarshal(data, &encoded)
	*f = File{content: encoded.Data, binary: true}
	return err
}

// MarshalJSON writes text as a string.
func (f File) MarshalJSON() ([]byte, error) {
	if f.binary {
		return json.Marshal(BinaryFile{Encoding: "base64", Data: f.content})
	}
	return json.Marshal(string(f.content))
}
