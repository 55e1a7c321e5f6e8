package plugin

import (
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/source"
)

// shippedPackages gives the folder of each plugin that comes with the app under a package's name.
// Its record holds no path, so it follows the app through an upgrade or a move.
var shippedPackages = map[string]string{"@paperclipai/plugin-daytona": "daytona"}

func (h *Host) shipped(packageName string) (source.Package, bool) {
	folder, known := shippedPackages[packageName]
	return source.Package{Root: filepath.Join(h.Examples, folder)}, known
}

// byName turns the folder of a shipped package into its name.
func (h *Host) byName(origin Origin) Origin {
	for name := range shippedPackages {
		if place, _ := h.shipped(name); origin.IsLocalPath && filepath.Clean(origin.PackageName) == place.Root {
			return Origin{PackageName: name}
		}
	}
	return origin
}
