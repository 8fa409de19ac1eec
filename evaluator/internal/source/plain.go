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

// noteRemoteCharts lists the charts that resources of Flux and Argo CD would have a controller fetch and install.
func (b *Batch) noteRemoteCharts() {
	for _, d := range b.Documents {
		for _, name := range chartsOf(d) {
			b.Unchecked = append(b.Unchecked, result.Unchecked{
				File: d.File, Line: d.Line, Object: d.Identity(),
				Reason: "the chart " + strconv.Quote(name) + " that it installs is not fetched",
			})
		}
	}
}

func chartsOf(d *manifest.Document) []string {
	var names []string
	switch kind := d.Text("kind"); {
	case kind == "HelmRelease" && strings.HasSuffix(groupOf(d.Text("apiVersion")), "fluxcd.io"):
		names = []string{d.Text("spec", "chart", "spec", "chart"), d.Text("spec", "chartRef", "name"), d.Text("spec", "chart", "name")}
	case kind == "Application" && groupOf(d.Text("apiVersion")) == "argoproj.io":
		names = argoCharts(lookUp(d.Object, "spec"))
	case kind == "ApplicationSet" && groupOf(d.Text("apiVersion")) == "argoproj.io":
		names = argoCharts(lookUp(d.Object, "spec", "template", "spec"))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func argoCharts(spec ast.Value) []string {
	sources := []ast.Value{lookUp(spec, "source")}
	if list, ok := lookUp(spec, "sources").(*ast.Array); ok {
		list.Foreach(func(source *ast.Term) { sources = append(sources, source.Value) })
	}
	var names []string
	for _, source := range sources {
		name, _ := lookUp(source, "chart").(ast.String)
		if name == "" && lookUp(source, "helm") != nil {
			name, _ = lookUp(source, "path").(ast.String)
		}
		names = append(names, string(name))
	}
	return names
}
