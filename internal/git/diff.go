package git

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// MaxFileBytes and MaxPatchLines bound what is shown of one file.
	MaxFileBytes  = 2 << 20
	MaxPatchLines = 3000
	maxLineBytes  = 2000

	modeAbsent     = "000000"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeRepository = "160000"
)

// bigFiles makes git count a huge file as binary, rather than read it.
var bigFiles = "core.bigFileThreshold=" + strconv.Itoa(MaxFileBytes)

// The kinds of file.
const (
	KindText       = "text"
	KindBinary     = "binary"
	KindHuge       = "huge"
	KindLink       = "link"
	KindRepository = "repository"
)

// ChangedFile is one file's part in a review.
type ChangedFile struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath,omitempty" doc:"Set for a renamed file."`
	Status  string `json:"status" enum:"added,modified,deleted,renamed"`
	Kind    string `json:"kind" enum:"text,binary,huge,link,repository"`
	// The blobs name the two versions, whatever bytes the file's name is made of.
	OldBlob    string `json:"oldBlob,omitempty"`
	NewBlob    string `json:"newBlob,omitempty"`
	Executable *bool  `json:"executable,omitempty" doc:"Set if that changed."`
	Bytes      int64  `json:"bytes" doc:"The size of the larger version."`
	Additions  int64  `json:"additions"`
	Deletions  int64  `json:"deletions"`
}

// Patch is the lines that changed in one file, with a few around them.
type Patch struct {
	Hunks     []Hunk `json:"hunks"`
	Truncated bool   `json:"truncated"`
}

// Hunk is a run of neighbouring lines.
type Hunk struct {
	Heading string      `json:"heading" doc:"The function or section that the lines are in, if git can tell."`
	Lines   []PatchLine `json:"lines"`
}

// PatchLine has both numbers if it did not change, and otherwise that of the version it is in.
type PatchLine struct {
	Old       int    `json:"old,omitempty"`
	New       int    `json:"new,omitempty"`
	Text      string `json:"text"`
	NoNewline bool   `json:"noNewline,omitempty" doc:"The file ends here, without a line break."`
}

var (
	statusNames = map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed"}
	hunkHeader  = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)`)
)

// changedFiles reads every file's raw record, and then their counts, which follow in the same order.
func (r runner) changedFiles(ctx context.Context, from, to string) ([]ChangedFile, error) {
	fields, err := r.list(ctx, "-c", bigFiles, "diff-tree", "-r", "-z", "--raw", "--numstat", "--find-renames",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	var files []ChangedFile
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		file, err := describe(next())
		if err != nil {
			return nil, err
		}
		if file.Status == "renamed" {
			file.OldPath = next()
		}
		file.Path = next()
		files = append(files, file)
	}
	for i := range files {
		file := &files[i]
		if _, err := fmt.Sscanf(next(), "%d\t%d", &file.Additions, &file.Deletions); err != nil && file.Kind == KindText {
			file.Kind = KindBinary
		}
		if file.OldPath != "" {
			next()
			next()
		}
	}
	return files, r.weigh(ctx, files)
}

func describe(raw string) (ChangedFile, error) {
	var oldMode, newMode, oldBlob, newBlob, status string
	if _, err := fmt.Sscan(raw[1:], &oldMode, &newMode, &oldBlob, &newBlob, &status); err != nil {
		return ChangedFile{}, fmt.Errorf("read git's record %q: %w", raw, err)
	}
	file := ChangedFile{Status: cmp.Or(statusNames[status[0]], "modified"), Kind: KindText}
	if oldMode == modeRepository || newMode == modeRepository {
		file.Kind = KindRepository
		return file, nil
	}
	if oldMode != modeAbsent {
		file.OldBlob = oldBlob
	}
	if newMode != modeAbsent {
		file.NewBlob = newBlob
	}
	if newMode == modeLink {
		file.Kind = KindLink
	}
	if executable := newMode == modeExecutable; newMode != modeAbsent && executable != (oldMode == modeExecutable) {
		file.Executable = &executable
	}
	return file, nil
}

func (r runner) weigh(ctx context.Context, files []ChangedFile) error {
	var blobs []string
	for _, file := range files {
		blobs = append(blobs, file.OldBlob, file.NewBlob)
	}
	sizes, err := r.sizes(ctx, blobs...)
	for i := range files {
		file := &files[i]
		if file.Bytes = max(sizes[file.OldBlob], sizes[file.NewBlob]); file.Bytes > MaxFileBytes {
			file.Kind = KindHuge
		}
	}
	return err
}

// sizes leaves out whatever is not a file's content.
func (r runner) sizes(ctx context.Context, blobs ...string) (map[string]int64, error) {
	blobs = slices.DeleteFunc(blobs, func(id string) bool { return !objectID.MatchString(id) })
	out, err := r.reading(strings.Join(blobs, "\n")).output(ctx, "cat-file", "--batch-check")
	sizes := map[string]int64{}
	for line := range strings.Lines(out) {
		var id string
		var size int64
		if _, err := fmt.Sscanf(line, "%s blob %d", &id, &size); err == nil {
			sizes[id] = size
		}
	}
	return sizes, err
}

// Patch compares two versions of a file that Review named. An empty one stands for no file.
func (w Worktree) Patch(ctx context.Context, oldBlob, newBlob string) (Patch, error) {
	git, err := w.aside(w.repository.git)
	if err != nil {
		return Patch{}, err
	}
	nothing, err := git.line(ctx, "hash-object", "-w", "--stdin")
	if err != nil {
		return Patch{}, err
	}
	oldBlob, newBlob = cmp.Or(oldBlob, nothing), cmp.Or(newBlob, nothing)
	sizes, err := git.sizes(ctx, oldBlob, newBlob)
	if err != nil {
		return Patch{}, err
	}
	for _, blob := range []string{oldBlob, newBlob} {
		if size, known := sizes[blob]; !known {
			return Patch{}, fault.New(fault.NotFound, "That version of the file is not among the task's changes.")
		} else if size > MaxFileBytes {
			return Patch{}, fault.New(fault.TooLarge, "A file of more than %d MB is not shown.", MaxFileBytes>>20)
		}
	}
	out, err := git.output(ctx, "-c", "diff.suppressBlankEmpty=false", "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=3", oldBlob, newBlob, "--")
	return parsePatch(out), err
}

func parsePatch(unified string) Patch {
	patch := Patch{Hunks: []Hunk{}}
	var oldNumber, newNumber, total int
	for line := range strings.Lines(unified) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if total == MaxPatchLines && !strings.HasPrefix(line, `\`) {
			patch.Truncated = true
			break
		}
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			oldNumber, _ = strconv.Atoi(header[1])
			newNumber, _ = strconv.Atoi(header[2])
			patch.Hunks = append(patch.Hunks, Hunk{Heading: header[3]})
			continue
		}
		if len(patch.Hunks) == 0 || line == "" {
			continue
		}
		hunk := &patch.Hunks[len(patch.Hunks)-1]
		if line[0] == '\\' {
			hunk.Lines[len(hunk.Lines)-1].NoNewline = true
			continue
		}
		shown := PatchLine{Text: text.Clip(line[1:], maxLineBytes)}
		if line[0] != '+' {
			shown.Old = oldNumber
			oldNumber++
		}
		if line[0] != '-' {
			shown.New = newNumber
			newNumber++
		}
		hunk.Lines = append(hunk.Lines, shown)
		total++
	}
	return patch
}
