package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
)

// inflatedChart is what an entry of helmCharts gave.
type inflatedChart struct {
	kustomization string
	text          []byte
}

// inflate renders the charts of a kustomization, for which kustomize would run helm, and lists them as its resources.
func (g *guard) inflate(k *Kustomization) error {
	spec := &k.spec
	namespace := cmp.Or(spec.Namespace, g.namespaces[k.Dir()])
	for _, reference := range slices.Concat(spec.Resources, spec.Components) {
		if base, isDir, _ := k.find(reference); isDir {
			g.namespaces[base] = namespace
		}
	}
	charts, home := spec.HelmCharts, types.HelmDefaultHome
	if spec.HelmGlobals != nil {
		home = cmp.Or(spec.HelmGlobals.ChartHome, home)
	}
	spec.HelmCharts, spec.HelmGlobals = nil, nil
	for i, chart := range charts {
		chart.Namespace = cmp.Or(chart.Namespace, namespace)
		text, err := g.template(k, home, chart)
		failure, isRendered := errors.AsType[*helm.TemplateError](err)
		switch {
		case err == nil:
			name := fmt.Sprintf("helmCharts[%d].yaml", i)
			g.inflated[filepath.Join(k.Dir(), name)], spec.Resources = inflatedChart{k.File, text}, append(spec.Resources, name)
		case isRendered && failure.IsCertain || errors.Is(err, render.ErrNoSuchVersion) || errors.Is(err, fs.ErrNotExist):
			return g.blame(k, "name: "+chart.Name, fmt.Errorf("the chart %s: %w", chart.Name, err))
		default:
			g.omit(k, "name: "+chart.Name, "the chart "+chart.Name+" under helmCharts is not rendered: "+err.Error())
		}
	}
	return nil
}

// chartAt gives the folder in which kustomize looks for a chart before it pulls it.
func chartAt(home string, chart types.HelmChart) string {
	if chart.Version != "" && chart.Repo != "" {
		return filepath.Join(home, chart.Name+"-"+chart.Version, chart.Name)
	}
	return filepath.Join(home, chart.Name)
}

func (g *guard) template(k *Kustomization, home string, chart types.HelmChart) (text []byte, err error) {
	install := helm.Install{Name: chart.ReleaseName, Namespace: chart.Namespace, SkipCRDs: !chart.IncludeCRDs}
	var isHere bool
	if install.Path, _, isHere = k.find(chartAt(home, chart)); !isHere && chart.Repo == "" {
		return nil, fmt.Errorf("%s: %w", chartAt(home, chart), fs.ErrNotExist)
	} else if !isHere {
		install.Path, err = g.host.Path(g.ctx, render.Source{Kind: render.HelmChart, URL: chart.Repo, Chart: chart.Name, Version: chart.Version})
		if err != nil {
			return nil, err
		}
	}
	if install.Overrides, err = g.valuesOf(k, install.Path, chart); err != nil {
		return nil, err
	}
	cluster := helm.Cluster{Version: g.job.Cluster.Version, APIs: slices.Concat(g.job.Cluster.APIs, chart.ApiVersions)}
	if stated := strings.TrimPrefix(chart.KubeVersion, "v"); stated != "" {
		cluster.Version = "v" + stated
	}
	documents, err := helm.Template(g.ctx, g.host, install, cluster)
	if err != nil {
		return nil, err
	}

	resources, err := provider.NewDepProvider().GetResourceFactory().SliceFromBytes([]byte(strings.Join(documents, "\n---\n")))
	if err != nil {
		return nil, &helm.TemplateError{Text: "its output is not YAML that kustomize takes: " + g.tidy(err.Error()), IsCertain: true}
	}
	for _, r := range resources {
		annotations := r.GetAnnotations()
		if hook, isHook := annotations["helm.sh/hook"]; isHook && (chart.SkipHooks || chart.SkipTests && strings.Contains(hook, "test")) {
			continue
		}
		// The namespace of a kustomization yields to the one that a chart gives.
		annotations[konfig.HelmGeneratedAnnotation] = "true"
		annotating := r.SetAnnotations(annotations)
		encoded, encoding := r.AsYAML()
		if err := errors.Join(annotating, encoding); err != nil {
			return nil, errors.New(g.tidy(err.Error()))
		}
		text = append(append(text, "---\n"...), encoded...)
	}
	return text, nil
}

func (g *guard) valuesOf(k *Kustomization, chartPath string, chart types.HelmChart) (values helm.Values, err error) {
	add := func(reference string) {
		file, _, found := k.find(reference)
		content, failure := g.ReadFile(file)
		if !found && isRemote(reference) {
			failure = errors.New(withoutCredentials(reference) + " is remote")
		} else if !found {
			failure = fmt.Errorf("%s: %w", reference, fs.ErrNotExist)
		}
		values.Layers, err = append(values.Layers, helm.Layer{File: file, Text: content}), cmp.Or(err, failure)
	}
	inline, err := json.Marshal(chart.ValuesInline)
	if len(chart.ValuesInline) > 0 && chart.ValuesMerge == "merge" {
		values.Layers = append(values.Layers, helm.Layer{Text: inline})
		if own := filepath.Join(chartPath, "values.yaml"); chart.ValuesFile == "" && g.Exists(own) {
			g.folders, chart.ValuesFile = append(g.folders, chartPath), own
		}
	}
	if chart.ValuesFile != "" && (chart.ValuesMerge != "replace" || len(chart.ValuesInline) == 0) {
		add(chart.ValuesFile)
	}
	if len(chart.ValuesInline) > 0 && chart.ValuesMerge != "merge" {
		values.Layers = append(values.Layers, helm.Layer{Text: inline})
	}
	for _, file := range chart.AdditionalValuesFiles {
		add(file)
	}
	return values, err
}
