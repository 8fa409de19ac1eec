// Package helm renders a chart for a target as `helm install` would, without a cluster or a network.
package helm

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Chart is a folder or an archive, and the values to render it with.
type Chart struct {
	Path string
	// Sets take the place of the chart's defaults alone. Its ci/*-values.yaml are rendered in either case.
	Sets []Values
	// Overrides go on top of every set.
	Overrides Values
}

// Render gives the objects of every set of values. isApplication is false for a library chart, and for an archive
// of something else. apis adds to what the target serves. A chart at fault is no error, but a document with a problem.
func (c Chart) Render(ctx context.Context, on *target.Target, apis []string) (output render.Output, isApplication bool, err error) {
	first, err := load(c.Path)
	switch {
	case err != nil && isOtherArchive(c.Path):
		return output, false, nil
	case err != nil:
		file, line := placeOfLoadError(c.Path, err)
		output.Fail(file, line, render.BuildFailed, "Helm cannot load the chart: "+render.OneLine(err.Error()))
		return output, true, nil
	case first.Metadata.Type == "library":
		return output, false, nil
	}

	cluster := capabilities(on, apis)
	if wanted := first.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, cluster.KubeVersion.Version) {
		file, line := first.declaration(first.Chart, "kubeVersion")
		output.Fail(file, line, render.ChartKubeVersion, wanted)
		return output, true, nil
	}

	r := &renderings{Chart: c, cluster: cluster, used: map[string]bool{}, unused: map[string]string{}, definitions: map[string]bool{}}
	for i, set := range c.valueSets(first) {
		fresh := first
		// Processing its dependencies changes a chart.
		if i > 0 {
			if fresh, err = load(c.Path); err != nil {
				return output, true, err
			}
		}
		if err := r.install(ctx, fresh, set); err != nil {
			return output, true, err
		}
	}
	return r.finish(), true, nil
}

func (c Chart) valueSets(loaded *loaded) []Values {
	sets := slices.Clone(c.Sets)
	if len(sets) == 0 {
		sets = []Values{{}}
	}
	return append(sets, testValues(c.Path, loaded.Chart)...)
}

// renderings gathers what the sets of values of one chart give on one target.
type renderings struct {
	Chart
	cluster *common.Capabilities
	output  render.Output
	// used holds the files that gave an object with some set, and unused why a file gave none with the first.
	used   map[string]bool
	unused map[string]string
	// definitions holds the texts of CRDs, which are long and seldom differ between sets.
	definitions map[string]bool
}

// release is one installation of the chart.
type release struct {
	*loaded
	set    Values
	output render.Output
	// incomplete and silenced say that a dependency or a template is left out, so others may fail for want of it.
	incomplete, silenced bool
	// expectsValues says that the chart is rendered with its defaults, and seems not meant to be.
	expectsValues bool
}

func (r *renderings) install(ctx context.Context, fresh *loaded, set Values) error {
	one := &release{loaded: fresh, set: set}
	one.expectsValues = set.isEmpty() && r.Overrides.isEmpty() && (len(fresh.Values) == 0 || hasOtherValues(fresh.Chart))
	values, canRender := r.prepare(one)
	for _, crd := range one.CRDObjects() {
		r.parse(one, one.paths[crd.File], string(crd.File.Data), nil)
	}
	if canRender {
		if err := r.renderTemplates(ctx, one, values); err != nil {
			return err
		}
	}

	build, origin := r.Path, ""
	if set.Name != "" {
		build, origin = r.Path+" with "+set.Name, "values "+set.Name
	}
	one.output.Label(build, origin)
	r.output.Documents = append(r.output.Documents, one.output.Documents...)
	for _, skipped := range one.output.Unchecked {
		if !slices.Contains(r.output.Unchecked, skipped) {
			r.output.Unchecked = append(r.output.Unchecked, skipped)
		}
	}
	return nil
}

// prepare settles the dependencies and gives what templates see as ".".
func (r *renderings) prepare(one *release) (top common.Values, ok bool) {
	file := cmp.Or(one.set.file, filepath.Join(r.Path, chartutil.ValuesfileName))
	given, err := merge(one.set, r.Overrides)
	if err == nil {
		err = chartutil.ProcessDependencies(one.Chart, given)
	}
	if err == nil {
		options := common.ReleaseOptions{Name: "release-name", Namespace: "default", Revision: 1, IsInstall: true}
		// Helm's own check of the schema would follow its references to other hosts.
		const skipSchema = true
		top, err = util.ToRenderValuesWithSchemaValidation(one.Chart, given, options, r.cluster, skipSchema)
	}
	if err != nil {
		one.output.Fail(file, lineOfYAMLError(err), render.BuildFailed, "Helm cannot use the values: "+render.OneLine(err.Error()))
		return nil, false
	}
	one.noteMissingDependencies(one.Chart)
	values, _ := top["Values"].(common.Values)
	return top, one.checkSchemas(one.Chart, values, file)
}

func (one *release) noteMissingDependencies(c *chart.Chart) {
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(have *chart.Chart) bool { return have.Name() == wanted.Name }) {
			one.incomplete = true
			file, line := one.declaration(c, ": "+wanted.Name)
			one.output.Skip(file, line, "the dependency "+wanted.Name+" is not in charts/; run helm dependency build")
		}
	}
	for _, subchart := range c.Dependencies() {
		one.noteMissingDependencies(subchart)
	}
}

// parse adds the objects of a rendered text. template is nil where the text is the file's own.
func (r *renderings) parse(one *release, file, text string, template []byte) {
	if strings.Contains(text, "\nkind: CustomResourceDefinition") {
		if r.definitions[file+text] {
			return
		}
		r.definitions[file+text] = true
	}
	documents := parseRendered(file, text, template)
	if len(documents) == 0 {
		r.leaveUnused(file, "the template rendered nothing with these values")
	} else {
		r.used[file] = true
	}
	one.output.Documents = append(one.output.Documents, documents...)
}

func (r *renderings) leaveUnused(file, reason string) {
	if _, known := r.unused[file]; !known {
		r.unused[file] = reason
	}
}

func (r *renderings) finish() render.Output {
	for _, file := range slices.Sorted(maps.Keys(r.unused)) {
		if !r.used[file] {
			r.output.Skip(file, 0, r.unused[file])
		}
	}
	return r.output
}
