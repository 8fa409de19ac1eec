package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Values is one way to install a chart. The zero value leaves its defaults.
type Values struct {
	// Name is shown with the findings that the set brings.
	Name   string
	Layers []Layer
}

// Layer is laid over the values before it. It has either a text or an assignment.
type Layer struct {
	// File is where the text is from, if it has a file of its own.
	File string
	// Text is YAML. It stays text, since Helm changes the maps that it is given.
	Text []byte
	// Set is what Helm's --set takes or, with AsString, its --set-string.
	Set      string
	AsString bool
}

// ReadValues takes what Helm's --values and --set take, but no URL.
func ReadValues(from *workspace.Workspace, name string, files, set []string) (Values, error) {
	values := Values{Name: name}
	for _, file := range files {
		content, err := readValuesFile(from, file)
		if err != nil {
			return Values{}, fmt.Errorf("read chart values: %w", err)
		}
		values.Layers = append(values.Layers, Layer{File: file, Text: content})
	}
	for _, assignment := range set {
		values.Layers = append(values.Layers, Layer{Set: assignment})
	}
	_, err := merge(values)
	return values, err
}

// readValuesFile takes a pipe too.
func readValuesFile(from *workspace.Workspace, file string) ([]byte, error) {
	opened, err := from.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	content, err := io.ReadAll(io.LimitReader(manifest.Decode(opened), manifest.MaxObjectSize+1))
	if len(content) > manifest.MaxObjectSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", file, manifest.MaxObjectSize>>20)
	}
	return content, err
}

// file gives the last file of the values, where a fault in them is reported, or "".
func (v Values) file() string {
	for _, layer := range slices.Backward(v.Layers) {
		if layer.File != "" {
			return layer.File
		}
	}
	return ""
}

// merge lays each set over those before it. Its errors hold no value.
func merge(sets ...Values) (map[string]any, error) {
	merged := map[string]any{}
	for _, v := range sets {
		for _, layer := range v.Layers {
			if layer.Set == "" {
				table, err := loader.LoadValues(bytes.NewReader(layer.Text))
				if err != nil {
					return nil, fmt.Errorf("%s: %s", cmp.Or(layer.File, "the values"), secret.Message(err.Error()))
				}
				merged = loader.MergeMaps(merged, table)
				continue
			}
			assign := strvals.ParseInto
			if layer.AsString {
				assign = strvals.ParseIntoString
			}
			if err := assign(layer.Set, merged); err != nil {
				key, _, _ := strings.Cut(layer.Set, "=")
				return nil, fmt.Errorf("--set: %s", secret.Message(err.Error(), key))
			}
		}
	}
	return merged, nil
}

// valuesBeside gives a set for each file of the chart whose name satisfies the test. A folder's are read from it, since
// .helmignore often hides them.
func valuesBeside(files *workspace.Workspace, at string, c *chart.Chart, test func(name string) bool) []Values {
	var sets []Values
	add := func(name string, content []byte) {
		sets = append(sets, Values{Name: name, Layers: []Layer{{File: filepath.Join(at, name), Text: content}}})
	}
	if !files.IsDir(at) {
		for _, file := range c.Files {
			if test(file.Name) {
				add(file.Name, file.Data)
			}
		}
		return sets
	}
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		names, _ := fs.Glob(files.Sub(at), pattern) // Only a malformed pattern fails.
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return !test(name) }) {
			if content, err := render.ReadFile(files, filepath.Join(at, name)); err == nil {
				add(name, content)
			}
		}
	}
	return sets
}

// isTestValues knows the sets that chart-testing installs.
func isTestValues(name string) bool {
	matches, _ := path.Match("ci/*-values.yaml", name)
	return matches
}

// isOtherValues knows the values that a chart comes with besides its defaults, such as values-prod.yaml.
func isOtherValues(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return strings.Contains(name, "values") && render.HasManifestExtension(name) &&
		!slices.Contains([]string{chartutil.ValuesfileName, chartutil.SchemafileName, "templates", "charts"}, top)
}
