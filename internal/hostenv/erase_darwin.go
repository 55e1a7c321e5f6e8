package hostenv

// overwriteOriginal reports false: macOS does not say where the original block lies.
func overwriteOriginal([]string) bool { return false }
