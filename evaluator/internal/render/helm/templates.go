package helm

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
)

// chartTemplate is a template in the chart that holds it. Aliases of one subchart share their files.
type chartTemplate struct {
	owner *chart.Chart
	file  *common.File
}

// templateSet is the templates of a release, by the names that the engine knows them by.
type templateSet struct {
	all    map[string]chartTemplate
	shared []string
	owners []*chart.Chart
	// failed ones are emptied rather than removed, since others include them for a checksum.
	failed map[string]bool
}

var includedFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.-]+\.\w+)"`) })

func templatesOf(c *chart.Chart) *templateSet {
	s := &templateSet{all: map[string]chartTemplate{}, failed: map[string]bool{}, owners: []*chart.Chart{c}}
	for i := 0; i < len(s.owners); i++ {
		s.owners = append(s.owners, s.owners[i].Dependencies()...)
		for _, file := range s.owners[i].Templates {
			s.all[path.Join(s.owners[i].ChartFullPath(), file.Name)] = chartTemplate{owner: s.owners[i], file: file}
		}
	}
	return s
}

// sharedNames gives the templates that others may need: helpers, and those whose file another names.
func (s *templateSet) sharedNames() []string {
	if s.shared != nil {
		return s.shared
	}
	mentioned := map[string]bool{}
	for _, t := range s.all {
		for _, match := range includedFile().FindAllSubmatch(t.file.Data, -1) {
			mentioned[string(match[1])] = true
		}
	}
	s.shared = []string{}
	for name, t := range s.all {
		if isHelper(name) || mentioned[path.Base(name)] || bytes.Contains(t.file.Data, []byte("define ")) {
			s.shared = append(s.shared, name)
		}
	}
	return s.shared
}

func isHelper(name string) bool {
	return strings.HasPrefix(path.Base(name), "_")
}

// run renders the named templates, with those that they may need.
func (s *templateSet) run(ctx context.Context, one *release, names []string) (map[string]string, error) {
	if len(names) < len(s.all) {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, s.sharedNames()))))
	}
	whole := make([][]*common.File, len(s.owners))
	for i, owner := range s.owners {
		whole[i], owner.Templates = owner.Templates, nil
	}
	defer func() {
		for i, owner := range s.owners {
			owner.Templates = whole[i]
		}
	}()
	for _, name := range names {
		t := s.all[name]
		if s.failed[name] {
			t.file = &common.File{Name: t.file.Name}
		}
		t.owner.Templates = append(t.owner.Templates, t.file)
	}
	// Without a client and EnableDNS, lookup and getHostByName ask nobody.
	var renderer engine.Engine
	if !one.Chance {
		renderer.CustomTemplateFuncs = steadyFunctions()
	}
	return renderer.RenderWithContext(ctx, one.Chart, one.top)
}

// renderTemplates goes on without each template that fails, since the engine stops at the first. Once several have
// failed it takes the rest in small groups, so that the work does not grow with the square of their number.
func (one *release) renderTemplates(ctx context.Context) {
	const patience, groupSize = 4, 8
	templates := templatesOf(one.Chart)
	groups := [][]string{slices.Sorted(maps.Keys(templates.all))}
	for len(groups) > 0 {
		group := groups[0]
		texts, err := templates.run(ctx, one, group)
		if err == nil {
			for _, name := range group {
				if text, isRendered := texts[name]; isRendered && !templates.failed[name] && !strings.HasSuffix(name, "NOTES.txt") {
					file := templates.all[name].file
					one.Files = append(one.Files, renderedFile{Path: one.paths[file], Text: text, Template: string(file.Data), Pieces: split(text)})
				}
			}
			groups = groups[1:]
			continue
		}

		f := explain(err.Error())
		failed, isKnown := templates.all[f.template]
		file := filepath.Join(one.Path, chartutil.ChartfileName)
		if isKnown {
			file = one.paths[failed.file]
		}
		if reason, isWant := one.want(ctx, f, templates); isWant {
			one.skip(file, 0, reason+": "+one.public(f.cause))
		} else {
			one.fail(file, f.line, "Helm cannot render it: "+one.public(f.cause))
		}
		if !isKnown || isHelper(f.template) || templates.failed[f.template] {
			return
		}
		if templates.failed[f.template] = true; len(templates.failed) == patience {
			groups = slices.Collect(slices.Chunk(group, groupSize))
		}
	}
}
