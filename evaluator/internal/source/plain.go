package source

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// plainUnits yields the units of a file that no build uses.
func plainUnits(f *file, kustomized map[string]bool, yield func(Unit, error) bool) bool {
	unit := Unit{Path: f.path, Row: filepath.Dir(f.path)}
	if f.stream != nil {
		unit.Row = f.path
	}
	if len(f.sections) == 0 {
		unit.Load = func(context.Context, Environment) (Batch, error) { return Batch{PassedOver: 1}, nil }
		return yield(unit, nil)
	}
	for _, s := range f.sections {
		unit.Load = func(context.Context, Environment) (Batch, error) { return f.load(s, kustomized) }
		if !yield(unit, nil) {
			return false
		}
	}
	return true
}

func (f *file) load(s section, kustomized map[string]bool) (Batch, error) {
	content, err := s.text()
	if err != nil {
		return Batch{}, err
	}
	var batch Batch
	if f.named {
		batch.Documents = manifest.Parse(f.path, s.line, content)
	} else {
		batch = sift(render.ParseWalked(f.path, s.line, content), surroundingsOf(f, kustomized))
	}
	if f.named || len(batch.Documents)+len(batch.Unchecked) > 0 {
		batch.Files = []string{f.path}
	}
	if f.stream != nil && bytes.Contains(content, []byte(helmSource)) {
		nameByHelmSource(batch.Documents)
	}
	batch.noteRemoteCharts()
	return batch, nil
}

// sift keeps the documents of a walked file that are whole manifests.
func sift(parsed render.Output, around surroundings) Batch {
	batch := Batch{Unchecked: parsed.Unchecked}
	amongManifests := len(parsed.Documents) > 1 &&
		slices.ContainsFunc(parsed.Documents, func(d *manifest.Document) bool { return d.Object != nil && isManifest(d, false) })
	for _, d := range parsed.Documents {
		if isManifest(d, amongManifests) && !isPatch(d, around) {
			batch.Documents = append(batch.Documents, d)
		} else {
			batch.PassedOver++
		}
	}
	return batch
}

const helmSource = "# Source: "

// nameByHelmSource names each document of `helm template` by the template that produced it.
func nameByHelmSource(documents []*manifest.Document) {
	for _, d := range documents {
		for _, comment := range d.HeadComments() {
			if template, found := strings.CutPrefix(comment, helmSource); found {
				d.Rendered, d.Build, d.Origin = true, standardInput, "standard input, line "+strconv.Itoa(d.Line)
				render.Relocate(d, strings.TrimSpace(template), func(at manifest.Position) manifest.Position {
					return manifest.Position{Comments: at.Comments}
				})
				break
			}
		}
	}
}

// noteRemoteCharts lists the resources of Flux and Argo CD that would have a controller fetch and install a chart.
func (b *Batch) noteRemoteCharts() {
	for _, d := range b.Documents {
		if installsChart(d) {
			b.Unchecked = append(b.Unchecked, result.Unchecked{
				File: d.File, Line: d.Line, Object: d.Identity(), Reason: "the chart that it installs is not fetched",
			})
		}
	}
}

func installsChart(d *manifest.Document) bool {
	switch kind, group := d.Text("kind"), groupOf(d.Text("apiVersion")); {
	case kind == "HelmRelease" && strings.HasSuffix(group, "fluxcd.io"):
		return has(d, "spec", "chart") || has(d, "spec", "chartRef")
	case kind == "Application" && group == "argoproj.io":
		return hasChartSource(lookUp(d.Object, "spec"))
	case kind == "ApplicationSet" && group == "argoproj.io":
		return hasChartSource(lookUp(d.Object, "spec", "template", "spec"))
	}
	return false
}

func hasChartSource(application ast.Value) bool {
	isChart := func(source ast.Value) bool { return lookUp(source, "chart") != nil || lookUp(source, "helm") != nil }
	sources, isList := lookUp(application, "sources").(*ast.Array)
	return isChart(lookUp(application, "source")) || isList && sources.Until(func(source *ast.Term) bool { return isChart(source.Value) })
}
