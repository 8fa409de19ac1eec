package helm

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unique"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
)

// job is what the worker is asked.
type job struct {
	Install
	Cluster         Cluster
	Upgrade, Chance bool
}

// rendering is the text that a chart gave. Documents take many times the memory, so they are made anew for each use.
type rendering struct {
	IsApplication bool
	ChartName     string
	Releases      []renderedRelease
	// Idle lists the templates that gave no object with any set of values.
	Idle []string
}

// renderedRelease is what one set of values gave.
type renderedRelease struct {
	Set   string
	Files []renderedFile
	// Failures stop Helm. Gaps are what could not be rendered for want of something.
	Failures, Gaps []remark
}

type renderedFile struct {
	Path, Text string
	// Template is empty where the text is the file's own.
	Template string
	InCRDs   bool
	Pieces   []piece
}

// piece is a document as Helm splits it off.
type piece struct {
	Start, End  int
	Hook        bool
	UnknownHook string
}

type remark struct {
	File        string
	Line        int
	Cause, Text string
}

// share keeps one copy of the texts that are the same for many targets.
func (r *rendering) share() {
	for _, one := range r.Releases {
		for i := range one.Files {
			file := &one.Files[i]
			file.Text, file.Template = unique.Make(file.Text).Value(), unique.Make(file.Template).Value()
		}
	}
}

var task = worker.Define("helm", renderChart)

func renderChart(ctx context.Context, host worker.Host, j job) rendering {
	books := newShelf(host)
	failed := func(failure remark) rendering {
		return rendering{IsApplication: true, Releases: []renderedRelease{{Failures: []remark{failure}}}}
	}
	first, err := books.load(ctx, j.Path)
	switch {
	case err != nil && !j.Exact && books.isOtherArchive(j.Path):
		return rendering{}
	case err != nil:
		return failed(books.loadFailure(j.Path, err))
	case first.Metadata.Type == "library" && j.Exact:
		file, line := first.declaration(first.Chart, "type:")
		return failed(remark{file, line, render.BuildFailed, "Helm cannot install a library chart"})
	case first.Metadata.Type == "library":
		return rendering{}
	}
	if wanted := first.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, j.Cluster.Version) {
		file, line := first.declaration(first.Chart, "kubeVersion")
		return failed(remark{file, line, render.ChartKubeVersion, wanted})
	}

	sets := slices.Clone(j.Sets)
	if len(sets) == 0 {
		sets = []Values{{}}
	}
	if !j.Exact {
		sets = append(sets, valuesBeside(host.Files, j.Path, first.Chart, isTestValues)...)
	}
	r := rendering{IsApplication: true, ChartName: first.Name()}
	isUsed := map[string]bool{}
	for _, set := range sets {
		one := &release{job: j, books: books, set: set}
		one.install(ctx)
		for _, file := range one.Files {
			isUsed[file.Path] = isUsed[file.Path] || len(file.Pieces) > 0
		}
		for _, obstacle := range slices.Concat(one.Failures, one.Gaps) {
			isUsed[obstacle.File] = true
		}
		one.Files = slices.DeleteFunc(one.Files, func(file renderedFile) bool { return len(file.Pieces) == 0 })
		r.Releases = append(r.Releases, one.renderedRelease)
	}
	for _, file := range slices.Sorted(maps.Keys(isUsed)) {
		if !isUsed[file] && !j.Exact {
			r.Idle = append(r.Idle, file)
		}
	}
	return r
}

// split cuts a rendered text into documents, and sorts out its hooks, with Helm's own code.
func split(text string) []piece {
	parts := releaseutil.SplitManifests(text)
	names := slices.Collect(maps.Keys(parts))
	sort.Sort(releaseutil.BySplitManifestsOrder(names))

	var pieces []piece
	end := 0
	for _, name := range names {
		part := parts[name]
		p := piece{Start: end + strings.Index(text[end:], part)}
		p.End = p.Start + len(part)
		if end = p.End; isOnlyComments(part) {
			continue
		}
		if strings.Contains(part, releasev1.HookAnnotation) {
			// What does not parse is reported with its line once it is read as a document.
			hooks, others, err := releaseutil.SortManifests(map[string]string{name: part}, nil, releaseutil.InstallOrder)
			var head releaseutil.SimpleHead
			if p.Hook = len(hooks) > 0; err == nil && len(hooks)+len(others) == 0 && yaml.Unmarshal([]byte(part), &head) == nil {
				p.UnknownHook = strconv.Quote(head.Metadata.Annotations[releasev1.HookAnnotation])
			}
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func isOnlyComments(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
