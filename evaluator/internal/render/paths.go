package render

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// HasManifestExtension reports whether the name is that of a YAML or JSON file.
func HasManifestExtension(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// IsKustomizationFile reports whether kustomize looks for a file of this name.
func IsKustomizationFile(name string) bool {
	return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization"
}

// ReadFile reads an input of a build, and decodes it if it is YAML or JSON. It refuses devices and huge files.
func ReadFile(files *workspace.Workspace, path string) ([]byte, error) {
	stored, err := files.ReadFile(path, manifest.MaxListSize)
	if err != nil || !HasManifestExtension(path) && !IsKustomizationFile(filepath.Base(path)) {
		return stored, err
	}
	return io.ReadAll(manifest.Decode(bytes.NewReader(stored)))
}
