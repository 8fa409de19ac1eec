package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// RealPath keeps its answers, since a run asks for the same paths again and again.
func (d *disk) RealPath(path string) string {
	known, isKnown := d.real.Load(path)
	if !isKnown {
		known = d.resolve(path)
		d.real.Store(path, known)
	}
	resolved, _ := known.(string)
	return resolved
}

func (d *disk) resolve(path string) string {
	path = absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path = filepath.Clean(path); filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(d.RealPath(filepath.Dir(path)), filepath.Base(path))
}

// absolute is not filepath.Abs, which would let ".." undo the name of a link.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if dir, err := os.Getwd(); err == nil {
		return dir + separator + path
	}
	return path
}

// Within reports whether a path is the folder or lies below it. Both must be clean.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// Repository gives the top of the git work tree around a real path, or "".
func (w *Workspace) Repository(path string) string {
	if w.revision != nil && Within(w.revision.top, path) {
		return w.revision.top
	}
	for !w.Exists(filepath.Join(path, ".git")) {
		parent := filepath.Dir(path)
		if parent == path {
			return ""
		}
		path = parent
	}
	return path
}
