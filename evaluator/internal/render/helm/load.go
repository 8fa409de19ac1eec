package helm

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// loaded is a chart with its subcharts.
type loaded struct {
	*chart.Chart
	// paths says where the user finds each file. Helm knows them by chart names and aliases instead.
	paths map[*common.File]string
	// folders holds the real paths of the chart and of the dependencies that were read from beside it.
	folders []string
}

func load(at string) (*loaded, error) {
	c, err := loader.Load(at)
	if err != nil {
		return nil, err
	}
	l := &loaded{Chart: c, paths: map[*common.File]string{}, folders: []string{render.RealPath(at)}}
	l.index(c, at, l.folders)
	return l, nil
}

// Inputs gives the real paths under which the chart's files lie.
func (c Chart) Inputs() []string {
	inputs := []string{render.RealPath(c.Path)}
	if l, err := load(c.Path); err == nil {
		inputs = l.folders
		for _, file := range l.paths {
			if target := render.RealPath(file); !render.Within(inputs[0], target) {
				inputs = append(inputs, target)
			}
		}
	}
	for _, set := range append(slices.Clone(c.Sets), c.Overrides) {
		for _, file := range set.files {
			inputs = append(inputs, render.RealPath(file.Name))
		}
	}
	return inputs
}

// Mentions reports whether a file of the chart or of a subchart satisfies the test.
func (c Chart) Mentions(test func([]byte) bool) bool {
	l, err := load(c.Path)
	if err != nil {
		return false
	}
	for file := range l.paths {
		if test(file.Data) {
			return true
		}
	}
	return false
}

// index records where the files of a chart are, and adds the dependencies that are folders beside it.
func (l *loaded) index(c *chart.Chart, at string, parents []string) {
	for _, file := range slices.Concat(c.Raw, c.Templates, c.Files) {
		l.paths[file] = filepath.Join(at, file.Name)
	}
	// Helm loads subcharts in the order of a map.
	subcharts := slices.Clone(c.Dependencies())
	slices.SortFunc(subcharts, func(a, b *chart.Chart) int { return strings.Compare(a.Name(), b.Name()) })
	c.SetDependencies(subcharts...)
	for _, subchart := range subcharts {
		l.index(subchart, filepath.Join(at, folderOf(c, subchart)), parents)
	}

	for _, wanted := range c.Metadata.Dependencies {
		folder, isLocal := strings.CutPrefix(wanted.Repository, "file://")
		if !isLocal || filepath.IsAbs(folder) ||
			slices.ContainsFunc(c.Dependencies(), func(have *chart.Chart) bool { return have.Name() == wanted.Name }) {
			continue
		}
		folder = filepath.Join(at, folder)
		resolved := render.RealPath(folder)
		if _, err := os.Stat(filepath.Join(folder, chartutil.ChartfileName)); err != nil || slices.Contains(parents, resolved) {
			continue
		}
		// One that does not load is listed as missing here, and fails where the walk comes upon it.
		if subchart, err := loader.LoadDir(folder); err == nil {
			c.AddDependency(subchart)
			l.folders = append(l.folders, resolved)
			l.index(subchart, folder, append(slices.Clip(parents), resolved))
		}
	}
}

// folderOf gives the folder or archive of a subchart, which need not bear its name.
func folderOf(parent, subchart *chart.Chart) string {
	declared := rawFile(subchart, chartutil.ChartfileName)
	packed := fmt.Sprintf("charts/%s-%s.tgz", subchart.Name(), subchart.Metadata.Version)
	for _, file := range parent.Raw {
		if file.Name == packed {
			return packed
		}
		if isChart, _ := path.Match("charts/*/Chart.yaml", file.Name); isChart && declared != nil && bytes.Equal(file.Data, declared.Data) {
			return path.Dir(file.Name)
		}
	}
	return "charts/" + subchart.Name()
}

func rawFile(c *chart.Chart, name string) *common.File {
	if i := slices.IndexFunc(c.Raw, func(file *common.File) bool { return file.Name == name }); i >= 0 {
		return c.Raw[i]
	}
	return nil
}

// declaration finds the words in what a chart says about itself.
func (l *loaded) declaration(c *chart.Chart, words string) (file string, line int) {
	for _, name := range []string{"requirements.yaml", chartutil.ChartfileName} {
		if raw := rawFile(c, name); raw != nil {
			if file, line = l.paths[raw], render.LineOf(string(raw.Data), words); line > 0 {
				break
			}
		}
	}
	return file, line
}

// isOtherArchive reports whether a file that did not load has no chart in it at all.
func isOtherArchive(at string) bool {
	if info, err := os.Stat(at); err != nil || info.IsDir() {
		return false
	}
	opened, err := os.Open(at)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	files, _ := archive.LoadArchiveFiles(opened)
	return !slices.ContainsFunc(files, func(file *archive.BufferedFile) bool { return file.Name == chartutil.ChartfileName })
}

func placeOfLoadError(at string, err error) (file string, line int) {
	for _, name := range []string{chartutil.ValuesfileName, chartutil.ChartfileName, "Chart.lock", "requirements.yaml"} {
		if strings.HasPrefix(err.Error(), "cannot load "+name) {
			return filepath.Join(at, name), lineOfYAMLError(err)
		}
	}
	return filepath.Join(at, chartutil.ChartfileName), 0
}

func lineOfYAMLError(err error) (line int) {
	if _, rest, found := strings.Cut(err.Error(), "yaml: line "); found {
		_, _ = fmt.Sscanf(rest, "%d", &line)
	}
	return line
}
