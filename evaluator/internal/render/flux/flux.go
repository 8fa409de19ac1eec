// Package flux says what the objects of Flux install: Kustomizations, HelmReleases, and the Flux Operator's FluxInstance.
package flux

import (
	"cmp"
	"context"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	operatorGroup  = "fluxcd.controlplane.io"
	// bootstrapSource is the name that `flux bootstrap` gives the source of a cluster's own tree.
	bootstrapSource = "flux-system"
)

type tool struct {
	*fleet.Site
	// tops holds the folder here of each source that has been seen to be this tree.
	tops map[reference]string
	// ownURL is that of this tree as a git repository, once it is known.
	ownURL string
	// needs holds, by owner, those that must be applied first.
	needs map[string][]string
	// helm3Defaults holds what keepsHelm3Defaults says of each controller.
	helm3Defaults map[*manifest.Document]bool
}

// New gives the tool for a site.
func New(site *fleet.Site) fleet.Tool {
	return &tool{Site: site, tops: map[reference]string{}, needs: map[string][]string{}, helm3Defaults: map[*manifest.Document]bool{}}
}

// reference names another object of the cluster.
type reference struct{ Kind, Name, Namespace string }

func (r reference) from(d *manifest.Document) reference {
	r.Namespace = cmp.Or(r.Namespace, d.Namespace())
	return r
}

func (t *tool) find(r reference) *manifest.Document {
	return t.Find(r.Kind, r.Namespace, r.Name)
}

func referenceAt(d *manifest.Document, keys ...string) reference {
	text := func(key string) string { return d.Text(append(keys, key)...) }
	return reference{text("kind"), text("name"), text("namespace")}.from(d)
}

// Deploys leaves out an object without a source, which is a patch.
func (t *tool) Deploys(d *manifest.Document) bool {
	has := func(keys ...string) bool {
		return manifest.ValueAt(d.Object, append([]string{"spec"}, keys...)...) != nil
	}
	switch d.Text("kind") {
	case "Kustomization":
		return d.Group() == kustomizeGroup && has("sourceRef", "kind")
	case "HelmRelease":
		return d.Group() == helmGroup && (has("chart", "spec", "sourceRef") || has("chartRef"))
	case "FluxInstance":
		return d.Group() == operatorGroup && has("sync")
	}
	return false
}

func sourceOf(d *manifest.Document) (source reference, path string, field []any) {
	switch {
	case d.Text("kind") == "Kustomization":
		return referenceAt(d, "spec", "sourceRef"), d.Text("spec", "path"), []any{"spec", "sourceRef", "name"}
	case d.Text("spec", "chartRef", "name") != "":
		return referenceAt(d, "spec", "chartRef"), "", []any{"spec", "chartRef", "name"}
	}
	return referenceAt(d, "spec", "chart", "spec", "sourceRef"), d.Text("spec", "chart", "spec", "chart"), []any{"spec", "chart", "spec", "sourceRef", "name"}
}

func (t *tool) Waits(d *fleet.Deployer) bool {
	var spec struct {
		ValuesFrom []reference
		PostBuild  struct{ SubstituteFrom []reference }
	}
	d.Spec(&spec)
	isMissing := func(r reference) bool { return t.find(r.from(d.Document)) == nil }
	source, _, _ := sourceOf(d.Document)
	_, isOwn := t.tops[source]
	lacksSource := d.Text("kind") != "FluxInstance" && !isOwn && source.Name != bootstrapSource && isMissing(source) && t.generatorOf(source) == nil
	return lacksSource || slices.ContainsFunc(slices.Concat(spec.ValuesFrom, spec.PostBuild.SubstituteFrom), isMissing)
}

func (t *tool) Plan(ctx context.Context, d *fleet.Deployer) ([]*fleet.Unit, error) {
	switch d.Text("kind") {
	case "HelmRelease":
		return []*fleet.Unit{t.release(ctx, d)}, nil
	case "FluxInstance":
		t.Receive(d.From, syncOf(d))
		return nil, nil
	}
	return []*fleet.Unit{t.kustomization(ctx, d)}, nil
}

// syncOf gives the source and the Kustomization that the operator makes for a FluxInstance.
func syncOf(d *fleet.Deployer) []*manifest.Document {
	sync := func(key string) string { return d.Text("spec", "sync", key) }
	metadata := map[string]any{"name": cmp.Or(sync("name"), d.Namespace(), bootstrapSource), "namespace": d.Namespace()}
	var made []*manifest.Document
	for _, object := range []map[string]any{
		{"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": sync("kind"), "spec": map[string]any{"url": sync("url")}},
		{"apiVersion": kustomizeGroup + "/v1", "kind": "Kustomization", "spec": map[string]any{
			"path": sync("path"), "prune": true, "sourceRef": map[string]any{"kind": sync("kind"), "name": metadata["name"]},
		}},
	} {
		object["metadata"] = metadata
		document := d.With(manifest.ObjectOf(object))
		document.Locator, made = nil, append(made, document)
	}
	return made
}

// Finish checks dependsOn, now that every deployer is known.
func (t *tool) Finish() (faults []*fleet.Unit) {
	type edge struct {
		from  *fleet.Deployer
		index int
		to    string
	}
	var edges []edge
	for _, d := range t.Deployers {
		var spec struct{ DependsOn []reference }
		if !t.Deploys(d.Document) || !d.Spec(&spec) {
			continue
		}
		if d.From != nil && d.From.Owner != d.Name() {
			t.needs[d.Name()] = append(t.needs[d.Name()], d.From.Owner)
		}
		for i, needed := range spec.DependsOn {
			needed.Kind = d.Text("kind")
			needed = needed.from(d.Document)
			if other := t.find(needed); other != nil {
				name := (&fleet.Deployer{Document: other}).Name()
				t.needs[d.Name()], edges = append(t.needs[d.Name()], name), append(edges, edge{d, i, name})
			} else if words, isCertain := t.Lacks(needed.Kind, needed.Namespace, needed.Name); isCertain && needed.Name != bootstrapSource {
				faults = append(faults, t.Fault(d, "it waits for ever, since "+words, "spec", "dependsOn", i, "name"))
			}
		}
	}
	for _, e := range edges {
		if e.to == e.from.Name() || t.awaits(e.to, e.from.Name()) {
			faults = append(faults, t.Fault(e.from, "it waits for ever, since "+e.to+" in turn waits for it", "spec", "dependsOn", e.index, "name"))
		}
	}
	return faults
}

// awaits reports whether one owner cannot be applied before another has been.
func (t *tool) awaits(owner, other string) bool {
	seen := map[string]bool{}
	for pending := slices.Clone(t.needs[owner]); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next], pending = true, append(pending, t.needs[next]...)
		}
	}
	return seen[other]
}
