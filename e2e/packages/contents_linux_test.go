//go:build packages

package packages_test

import (
	"debug/elf"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	largestPackage = 40_000_000
	entryFile      = "share/applications/paperclip-desktop.desktop"
	metainfoFile   = "share/metainfo/io.github.paperclip_desktop.PaperclipDesktop.metainfo.xml"
	daytonaFolder  = "lib/paperclip-desktop/plugins/daytona"
	// remoteSupervisor is followed by a GOARCH.
	remoteSupervisor = "lib/paperclip-desktop/remote/paperclip-runnerd-linux-"
)

var iconSizes = []int{16, 24, 32, 48, 64, 128, 256, 512}

func iconFile(size int) string {
	return fmt.Sprintf("share/icons/hicolor/%dx%[1]d/apps/paperclip-desktop.png", size)
}

// installation lists what every way of installing puts under its prefix, with each file's mode.
func installation() []string {
	files := []string{
		"-rwxr-xr-x bin/paperclip-desktop", "-rwxr-xr-x bin/paperclip-runnerd", "-rwxr-xr-x bin/paperclip-server",
		"-rwxr-xr-x " + daytonaFolder + "/daytona", "-rw-r--r-- " + daytonaFolder + "/paperclip-plugin.json",
		"-rwxr-xr-x " + remoteSupervisor + "amd64", "-rwxr-xr-x " + remoteSupervisor + "arm64",
		"-rw-r--r-- " + entryFile, "-rw-r--r-- " + metainfoFile,
		"-rw-r--r-- share/doc/paperclip-desktop/copyright", "-rw-r--r-- share/doc/paperclip-desktop/NOTICES.txt",
		"-rw-r--r-- share/icons/hicolor/scalable/apps/paperclip-desktop.svg",
	}
	for _, size := range iconSizes {
		files = append(files, "-rw-r--r-- "+iconFile(size))
	}
	return files
}

func TestPackagesAreSmallAndMatchTheirChecksums(t *testing.T) {
	t.Parallel()
	wantPackages(t, checkout)
}

func TestTheDebHoldsTheAppAndValidMetadata(t *testing.T) {
	t.Parallel()
	deb, unpacked := built(t, checkout, ".deb"), t.TempDir()
	run(t, exec.Command("dpkg-deb", "--extract", deb, unpacked))
	prefix := filepath.Join(unpacked, "usr")
	wantFiles(t, filesUnder(t, prefix), installation())

	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		program, err := elf.NewFile(strings.NewReader(read(t, prefix, remoteSupervisor+arch)))
		check(t, err)
		if program.Machine != machine || program.Section(".interp") != nil || program.Section(".symtab") != nil {
			t.Errorf("the supervisor for %s must be for %s, static and stripped", arch, machine)
		}
	}

	version := run(t, exec.Command("dpkg-deb", "--field", deb, "Version"))
	run(t, exec.Command("dpkg", "--validate-version", version))
	version = strings.TrimSuffix(version, "-1")
	contains(t, run(t, exec.Command(prefix+"/bin/paperclip-desktop", "version")), strings.ReplaceAll(version, "~", "-"))
	contains(t, read(t, prefix, metainfoFile), `<release version="`+version+`"`)

	if findings := run(t, exec.Command("desktop-file-validate", filepath.Join(prefix, entryFile))); findings != "" {
		t.Error(findings)
	}
	run(t, exec.Command("appstreamcli", "validate", "--no-net", filepath.Join(prefix, metainfoFile)))
	for _, size := range iconSizes {
		if icon, err := png.DecodeConfig(strings.NewReader(read(t, prefix, iconFile(size)))); icon.Width != size || icon.Height != size {
			t.Errorf("the icon of size %d is %d by %d: %v", size, icon.Width, icon.Height, err)
		}
	}
	contains(t, read(t, prefix, "share/doc/paperclip-desktop/copyright"), "MIT License")
	for _, work := range []string{"github.com/wailsapp/wails/v2", "react", "@fontsource-variable/inter"} {
		contains(t, read(t, prefix, "share/doc/paperclip-desktop/NOTICES.txt"), "= "+work+"\n")
	}
}

// Debian's rpm knows none of the system's libraries, so the package goes into an empty root.
func TestTheRPMHoldsTheSameAndLeavesNothing(t *testing.T) {
	t.Parallel()
	file, root := built(t, checkout, ".rpm"), t.TempDir()
	t.Cleanup(func() { run(t, asRoot("chown", "--recursive", fmt.Sprint(os.Getuid()), root)) })
	rpm := func(args ...string) string {
		t.Helper()
		return run(t, asRoot("rpm", append([]string{"--root", root, "--dbpath", "/database"}, args...)...))
	}
	rpm("--install", "--nodeps", file)
	wantFiles(t, filesUnder(t, root+"/usr"), installation())
	rpm("--verify", "--nodeps", "paperclip-desktop")
	needs := rpm("--query", "--requires", "paperclip-desktop")
	contains(t, needs, "libwebkit2gtk-4.1.so.0()(64bit)")
	contains(t, needs, "libc.so.6(GLIBC_2.")
	rpm("--erase", "paperclip-desktop")
	wantFiles(t, filesUnder(t, root+"/usr"), nil)
}

func wantPackages(t *testing.T, sources string) {
	t.Helper()
	verify := exec.Command("sha256sum", "--check", "SHA256SUMS")
	verify.Dir = filepath.Join(sources, "build", "packages")
	verified := run(t, verify)
	for _, extension := range []string{".deb", ".rpm", ".tar.gz"} {
		info, err := os.Stat(built(t, sources, extension))
		check(t, err)
		contains(t, verified, info.Name())
		if info.Size() > largestPackage {
			t.Errorf("%s has %d bytes, more than %d", info.Name(), info.Size(), largestPackage)
		}
	}
}

func built(t *testing.T, sources, extension string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(sources, "build", "packages", "*"+extension))
	if len(found) != 1 {
		t.Fatalf("want one %s, found %q; `make test-packages` builds it", extension, found)
	}
	file, err := filepath.Abs(found[0])
	check(t, err)
	return file
}

// filesUnder leaves out the index of desktop entries, which all apps share.
func filesUnder(t *testing.T, prefix string) (files []string) {
	t.Helper()
	check(t, fs.WalkDir(os.DirFS(prefix), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "mimeinfo.cache" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, info.Mode().String()+" "+path)
		}
		return err
	}))
	return files
}

func wantFiles(t *testing.T, got, want []string) {
	t.Helper()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("got the files:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	check(t, err)
	return string(content)
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is missing from:\n%.2000s", part, text)
	}
}
