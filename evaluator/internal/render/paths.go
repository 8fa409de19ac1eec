package render

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// RealPath gives the absolute path without symbolic links, or just the absolute path of a file that is missing.
func RealPath(path string) string {
	// Not filepath.Abs: it would let ".." undo the name of a link.
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// Within reports whether a path is the folder or lies below it. Both must be clean.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// HasManifestExtension reports whether the name is that of a YAML or JSON file.
func HasManifestExtension(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// IsKustomizationFile reports whether kustomize looks for a file of this name.
func IsKustomizationFile(name string) bool {
	return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization"
}

// Overlay holds stored bytes that take the place of files on disk, by their real paths. It may be nil.
type Overlay map[string][]byte

// Open opens a file as it is stored.
func (o Overlay) Open(path string) (io.ReadCloser, error) {
	if len(o) > 0 {
		if content, found := o[RealPath(path)]; found {
			return io.NopCloser(bytes.NewReader(content)), nil
		}
	}
	return os.Open(path)
}

// ReadFile reads an input of a build, and decodes it if it is YAML or JSON. It refuses devices and huge files.
func (o Overlay) ReadFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > manifest.MaxListSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, manifest.MaxListSize>>20)
	}
	opened, err := o.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	if !HasManifestExtension(path) && !IsKustomizationFile(filepath.Base(path)) {
		return io.ReadAll(opened)
	}
	return io.ReadAll(manifest.Decode(opened))
}
