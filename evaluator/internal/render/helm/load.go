package helm

import (
	"bytes"
	"context"
	"fmt"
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
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// loaded is a chart with its subcharts.
type loaded struct {
	*chart.Chart
	// paths says where the user finds each file. Helm knows them by chart names and aliases instead.
	paths map[*common.File]string
	// folders holds the real paths of the chart and of the dependencies that were read from beside it.
	folders []string
	// lacking says why a dependency that lies elsewhere is not at hand, by its name.
	lacking map[string]error
}

// shelf reads each chart's files once. Processing its dependencies changes a chart, so it is loaded anew for each use.
type shelf struct {
	worker.Host
	read map[string][]archive.BufferedFile
}

func newShelf(host worker.Host) *shelf {
	return &shelf{Host: host, read: map[string][]archive.BufferedFile{}}
}

func (s *shelf) load(ctx context.Context, at string) (*loaded, error) {
	c, err := s.chartAt(at)
	if err != nil {
		return nil, err
	}
	l := &loaded{Chart: c, paths: map[*common.File]string{}, folders: []string{s.Files.RealPath(at)}, lacking: map[string]error{}}
	s.index(ctx, l, c, at, l.folders)
	return l, nil
}

func (s *shelf) chartAt(at string) (*chart.Chart, error) {
	if s.read[at] == nil {
		files, err := readChart(s.Files, at)
		if err != nil {
			return nil, err
		}
		s.read[at] = files
	}
	files := make([]*archive.BufferedFile, len(s.read[at]))
	for i, file := range s.read[at] {
		files[i] = &file
	}
	return loader.LoadFiles(files)
}

// Inputs gives the real paths under which the chart's files lie.
func (c *Chart) Inputs(ctx context.Context) []string {
	files := c.Host.Files
	inputs := []string{files.RealPath(c.Path)}
	if l, err := newShelf(worker.Host{Files: files}).load(ctx, c.Path); err == nil {
		inputs = l.folders
		for _, file := range l.paths {
			if target := files.RealPath(file); !workspace.Within(inputs[0], target) {
				inputs = append(inputs, target)
			}
		}
	}
	for _, set := range append(slices.Clone(c.Sets), c.Overrides) {
		for _, layer := range set.Layers {
			if layer.File != "" {
				inputs = append(inputs, files.RealPath(layer.File))
			}
		}
	}
	return inputs
}

// Mentions reports whether a file of the chart or of a subchart satisfies the test.
func (c *Chart) Mentions(ctx context.Context, test func([]byte) bool) bool {
	l, err := newShelf(worker.Host{Files: c.Host.Files}).load(ctx, c.Path)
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

// index records where the files of a chart are, and adds the dependencies that `helm dependency build` would.
func (s *shelf) index(ctx context.Context, l *loaded, c *chart.Chart, at string, parents []string) {
	for _, file := range slices.Concat(c.Raw, c.Templates, c.Files) {
		l.paths[file] = filepath.Join(at, file.Name)
	}
	// Helm loads subcharts in the order of a map.
	subcharts := slices.Clone(c.Dependencies())
	slices.SortFunc(subcharts, func(a, b *chart.Chart) int { return strings.Compare(a.Name(), b.Name()) })
	c.SetDependencies(subcharts...)
	for _, subchart := range subcharts {
		s.index(ctx, l, subchart, filepath.Join(at, folderOf(c, subchart)), parents)
	}

	for _, wanted := range c.Metadata.Dependencies {
		if hasSubchart(c, wanted.Name) {
			continue
		}
		source, shown, err := s.dependency(ctx, c, at, wanted)
		if resolved := s.Files.RealPath(source); source == "" || slices.Contains(parents, resolved) {
			l.lacking[wanted.Name] = err
		} else if subchart, err := s.chartAt(source); err == nil {
			// One that does not load is listed as missing here, and fails where the walk comes upon it.
			c.AddDependency(subchart)
			l.folders = append(l.folders, resolved)
			s.index(ctx, l, subchart, shown, append(slices.Clip(parents), resolved))
		}
	}
}

// dependency gives where a dependency lies, and the folder to show for its files.
func (s *shelf) dependency(ctx context.Context, c *chart.Chart, at string, wanted *chart.Dependency) (source, shown string, err error) {
	if folder, isLocal := strings.CutPrefix(wanted.Repository, "file://"); isLocal && !filepath.IsAbs(folder) {
		return filepath.Join(at, folder), filepath.Join(at, folder), nil
	} else if isLocal || !strings.Contains(wanted.Repository, "://") {
		return "", "", nil
	}
	version := wanted.Version
	if c.Lock != nil {
		for _, locked := range c.Lock.Dependencies {
			if locked.Name == wanted.Name && locked.Repository == wanted.Repository && chartutil.IsCompatibleRange(wanted.Version, locked.Version) {
				version = locked.Version
			}
		}
	}
	source, err = s.Path(ctx, render.Source{Kind: render.HelmChart, URL: wanted.Repository, Chart: wanted.Name, Version: version})
	return source, filepath.Join(at, "charts", wanted.Name), err
}

func hasSubchart(c *chart.Chart, name string) bool {
	return slices.ContainsFunc(c.Dependencies(), func(have *chart.Chart) bool { return have.Name() == name })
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
func (s *shelf) isOtherArchive(at string) bool {
	return !s.Files.IsDir(at) &&
		!slices.ContainsFunc(s.read[at], func(file archive.BufferedFile) bool { return file.Name == chartutil.ChartfileName })
}

// loadFailure words why a chart does not load.
func (s *shelf) loadFailure(at string, err error) remark {
	failure := remark{File: filepath.Join(at, chartutil.ChartfileName), Cause: render.BuildFailed}
	for _, name := range []string{chartutil.ValuesfileName, chartutil.ChartfileName, "Chart.lock", "requirements.yaml"} {
		if strings.HasPrefix(err.Error(), "cannot load "+name) {
			failure.File, failure.Line = filepath.Join(at, name), lineOfYAMLError(err)
		}
	}
	var public secret.Public
	for _, file := range s.read[at] {
		if public.Text(file.Name); path.Base(file.Name) == chartutil.ChartfileName {
			public.Text(string(file.Data))
		}
	}
	if failure.Text = err.Error(); s.read[at] != nil {
		failure.Text = public.Message(failure.Text)
	}
	failure.Text = "Helm cannot load the chart: " + render.OneLine(failure.Text)
	return failure
}

func lineOfYAMLError(err error) (line int) {
	if _, rest, found := strings.Cut(err.Error(), "yaml: line "); found {
		_, _ = fmt.Sscanf(rest, "%d", &line)
	}
	return line
}
