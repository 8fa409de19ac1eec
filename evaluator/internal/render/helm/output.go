package helm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// assemble turns the text of a rendering into documents that point into the templates.
func (c *Chart) assemble(r *rendering, isUpgrade bool) render.Output {
	var output render.Output
	delivery := c.Delivery
	delivery.Namespace, delivery.Upgrade = c.Namespace, isUpgrade
	// CRDs are long, and seldom differ between sets.
	seen, listed := map[[2]string]bool{}, map[remark]bool{}
	for _, one := range r.Releases {
		var part render.Output
		for _, file := range one.Files {
			key := [2]string{file.Path, file.Text}
			if !seen[key] {
				part.Documents = append(part.Documents, documentsOf(file, delivery)...)
			}
			seen[key] = len(r.Releases) > 1 && strings.Contains(file.Text, "\nkind: CustomResourceDefinition")
		}
		slices.SortStableFunc(part.Documents, func(a, b *manifest.Document) int { return installRank(a) - installRank(b) })
		if !c.Templated {
			noteClashes(part.Documents)
		}
		for _, failure := range one.Failures {
			part.Fail(failure.File, failure.Line, failure.Cause, failure.Text)
		}
		for _, gap := range one.Gaps {
			if !listed[gap] {
				part.Skip(gap.File, gap.Line, gap.Text)
			}
			listed[gap] = true
		}
		if one.Set == "" {
			part.Label(c.Path, "")
		} else {
			part.Label(c.Path+" with "+one.Set, "values "+one.Set)
		}
		output.Add(part)
	}
	for _, file := range r.Idle {
		output.Unchecked = append(output.Unchecked, result.Unchecked{File: file, Reason: render.IdleTemplate})
	}
	return output
}

func documentsOf(file renderedFile, delivery manifest.Delivery) []*manifest.Document {
	lines := sync.OnceValue(func() *lineMap { return newLineMap(file.Text, file.Template) })
	var documents []*manifest.Document
	line, counted := 1, 0
	for _, p := range file.Pieces {
		line, counted = line+strings.Count(file.Text[counted:p.Start], "\n"), p.Start
		for _, d := range manifest.Parse(file.Path, line, []byte(file.Text[p.Start:p.End])) {
			d.Rendered, d.Delivery = true, delivery
			d.Delivery.Hook, d.Delivery.InCRDs = p.Hook, file.InCRDs
			if file.InCRDs && delivery.Tool == manifest.Helm {
				d.Delivery.Kept, d.Delivery.Orphaned = true, true
			} else {
				d.Delivery.CreateOnly, d.Delivery.InstallOnly = false, false
			}
			if p.UnknownHook != "" && d.Object != nil {
				at := manifest.NewPath("metadata", "annotations", releasev1.HookAnnotation)
				d = d.Fault(at, render.UnknownHook, p.UnknownHook)
			}
			if file.Template != "" && file.Template != file.Text {
				render.Relocate(d, file.Path, func(at manifest.Position) manifest.Position { return lines().move(at) })
				if d.Line = d.Locate(manifest.NewPath("apiVersion")).Line; d.Line == 0 {
					d.Line = d.Locate(manifest.NewPath("kind")).Line
				}
			}
			documents = append(documents, d)
		}
	}
	return documents
}

// installRank puts crds/ first and hooks last, and the rest in the order in which Helm creates it.
func installRank(d *manifest.Document) int {
	rank := slices.Index(releaseutil.InstallOrder, d.Text("kind"))
	switch {
	case d.Delivery.InCRDs:
		return -1
	case d.Delivery.Hook:
		return len(releaseutil.InstallOrder) + 1
	case rank < 0:
		return len(releaseutil.InstallOrder)
	}
	return rank
}

// noteClashes finds what goes wrong between the objects of one release.
func noteClashes(documents []*manifest.Document) {
	type kind struct{ group, kind string }
	inCRDs, inTemplates := map[kind]bool{}, map[kind]string{}
	for _, d := range documents {
		if defined := (kind{d.Text("spec", "group"), d.Text("spec", "names", "kind")}); d.Text("kind") != "CustomResourceDefinition" {
			continue
		} else if d.Delivery.InCRDs {
			inCRDs[defined] = true
		} else {
			inTemplates[defined] = d.File
		}
	}
	first := map[result.Object]*manifest.Document{}
	for _, d := range documents {
		object := d.Identity()
		if d.Object == nil || d.Delivery.Hook || d.Delivery.InCRDs || object.Name == "" {
			continue
		}
		object.APIVersion, object.Namespace = d.Group(), cmp.Or(object.Namespace, d.Delivery.Namespace, "default")
		if own := (kind{d.Group(), object.Kind}); inTemplates[own] != "" && !inCRDs[own] {
			d.AddProblem(manifest.NewPath("kind"), render.CRDInRelease, filepath.Base(inTemplates[own]))
		}
		if earlier := first[object]; earlier == nil {
			first[object] = d
		} else if earlier.Text("apiVersion") == d.Text("apiVersion") && !isRandom(object.Name) {
			d.AddProblem(manifest.NewPath("metadata", "name"), render.ObjectTwice, filepath.Base(earlier.File))
		}
	}
}
