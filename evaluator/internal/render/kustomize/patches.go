package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Patch is an entry of a kustomization's patches, patchesStrategicMerge or patchesJson6902.
type Patch struct {
	// Kustomization is the file that has the entry, and Line about where.
	Kustomization string
	Line          int
	// File holds the patch. It is empty for one that is written inline.
	File string
	Text string
	// HasTarget says that the entry selects its objects, whatever the patch's own apiVersion, kind and name.
	HasTarget bool
	// TargetGroup and TargetVersion are what such an entry asks for; they are empty where any will do.
	TargetGroup, TargetVersion string
}

// PatchesFor gives the patches that may aim at an object, under its own name or one with a prefix or suffix.
func (k *Kustomization) PatchesFor(object result.Object) []Patch {
	var aimed []Patch
	for _, entry := range patchesOf(&k.spec) {
		patch := Patch{Kustomization: k.File, Line: k.lineOf(entry), Text: k.patchText(entry), HasTarget: entry.Target != nil}
		if entry.Path != "" {
			patch.File = filepath.Join(k.Dir(), entry.Path)
		}
		targets := []*types.Selector{entry.Target}
		if patch.HasTarget {
			patch.TargetGroup, patch.TargetVersion = entry.Target.Group, entry.Target.Version
		} else {
			targets = nil
			for _, d := range manifest.Parse("", 1, []byte(patch.Text)) {
				targets = append(targets, selectorOf(d.Identity()))
			}
		}
		if slices.ContainsFunc(targets, func(target *types.Selector) bool { return maySelect(target, object) }) {
			aimed = append(aimed, patch)
		}
	}
	return aimed
}

func maySelect(target *types.Selector, object result.Object) bool {
	selector, err := types.NewSelectorRegex(target)
	return err == nil && selector.MatchGvk(selectorOf(object).Gvk) &&
		(selector.MatchName(object.Name) || strings.Contains(target.Name, object.Name))
}

func selectorOf(object result.Object) *types.Selector {
	group, version := resid.ParseGroupVersion(object.APIVersion)
	return &types.Selector{ResId: resid.ResId{
		Gvk:  resid.Gvk{Group: group, Version: version, Kind: cmp.Or(object.Kind, "none")},
		Name: regexp.QuoteMeta(object.Name), Namespace: object.Namespace,
	}}
}

// patchText is empty for a file that cannot be read, which the build reports.
func (k *Kustomization) patchText(patch types.Patch) string {
	if path, _, found := k.find(patch.Path); found {
		content, _ := render.ReadFile(k.files, path)
		return string(content)
	}
	return patch.Patch
}

func (k *Kustomization) lineOf(patch types.Patch) int {
	if patch.Path != "" {
		return render.LineOf(k.text, patch.Path)
	}
	// Inline patches tend to begin alike, and to differ in the line that names their object or their path.
	for line := range strings.Lines(patch.Patch) {
		if line = strings.TrimSpace(line); strings.Contains(line, "name:") || strings.Contains(line, "path:") {
			return render.LineOf(k.text, line)
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(patch.Patch), "\n")
	return render.LineOf(k.text, first)
}

// optional gives each object of a strategic-merge patch an entry with a target, which does nothing if it is missing.
func (k *Kustomization) optional(patches []types.Patch) []types.Patch {
	var entries []types.Patch
	for _, patch := range patches {
		documents := manifest.Parse("", 1, []byte(k.patchText(patch)))
		isUnreadable := slices.ContainsFunc(documents, func(d *manifest.Document) bool { return d.Object == nil })
		if patch.Target != nil || isUnreadable || len(documents) == 0 {
			entries = append(entries, patch)
			continue
		}
		for _, d := range documents {
			entries = append(entries, types.Patch{Patch: string(d.Raw()), Options: patch.Options, Target: selectorOf(d.Identity())})
		}
	}
	return entries
}

// patchesOf gives the patches of all three fields in one form.
//
//nolint:staticcheck // Users still write the deprecated fields.
func patchesOf(spec *types.Kustomization) []types.Patch {
	var merges []types.Patch
	for _, entry := range spec.PatchesStrategicMerge {
		if isInline(string(entry)) {
			merges = append(merges, types.Patch{Patch: string(entry)})
		} else {
			merges = append(merges, types.Patch{Path: string(entry)})
		}
	}
	return slices.Concat(merges, spec.Patches, spec.PatchesJson6902)
}
