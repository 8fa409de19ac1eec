package helm

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// Values is one way to install a chart. The zero value leaves its defaults.
type Values struct {
	// Name is shown with the findings that the set brings.
	Name string
	// files stay text, since Helm changes the maps that it is given.
	files []*common.File
	set   []string
	// file is where a fault of the values is reported, if not in the chart's own.
	file string
}

// ReadValues takes what Helm's --values and --set take, but no URL.
func ReadValues(name string, files, set []string) (Values, error) {
	values := Values{Name: name, set: set}
	for _, file := range files {
		content, err := readValuesFile(file)
		if err != nil {
			return Values{}, fmt.Errorf("read chart values: %w", err)
		}
		values.files, values.file = append(values.files, &common.File{Name: file, Data: content}), file
	}
	_, err := merge(values)
	return values, err
}

// readValuesFile takes a pipe too.
func readValuesFile(file string) ([]byte, error) {
	opened, err := os.Open(file)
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

func (v Values) isEmpty() bool {
	return len(v.files) == 0 && len(v.set) == 0
}

// merge lays each set over those before it.
func merge(sets ...Values) (map[string]any, error) {
	merged := map[string]any{}
	for _, v := range sets {
		for _, file := range v.files {
			table, err := loader.LoadValues(bytes.NewReader(file.Data))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.Name, err)
			}
			merged = loader.MergeMaps(merged, table)
		}
		for _, assignment := range v.set {
			if err := strvals.ParseInto(assignment, merged); err != nil {
				return nil, fmt.Errorf("--set: %w", err)
			}
		}
	}
	return merged, nil
}

// testValues gives the sets that chart-testing installs. A folder's are read from disk, since .helmignore often
// hides them.
func testValues(at string, c *chart.Chart) []Values {
	var sets []Values
	add := func(name string, content []byte) {
		file := filepath.Join(at, name)
		sets = append(sets, Values{Name: name, file: file, files: []*common.File{{Name: name, Data: content}}})
	}
	entries, err := os.ReadDir(filepath.Join(at, "ci"))
	if err != nil {
		for _, file := range c.Files {
			if isTestValues(file.Name) {
				add(file.Name, file.Data)
			}
		}
	}
	for _, entry := range entries {
		if name := "ci/" + entry.Name(); isTestValues(name) {
			if content, err := render.Overlay(nil).ReadFile(filepath.Join(at, name)); err == nil {
				add(name, content)
			}
		}
	}
	return sets
}

func isTestValues(name string) bool {
	matches, _ := path.Match("ci/*-values.yaml", name)
	return matches
}

// hasOtherValues reports whether the chart comes with values besides its defaults, such as values-prod.yaml.
func hasOtherValues(c *chart.Chart) bool {
	for _, file := range c.Files {
		if strings.Contains(file.Name, "values") && render.HasManifestExtension(file.Name) {
			return true
		}
	}
	return false
}
