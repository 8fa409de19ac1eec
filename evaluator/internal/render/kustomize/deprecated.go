package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

// modernize restates the deprecated fields, for each of which kustomize would print a notice straight to the
// process's standard error. Each step keeps its place in the order, as far as the newer fields allow.
//
//nolint:staticcheck // Users still write the deprecated fields.
func (s *screen) modernize(k *Kustomization) error {
	spec := &k.spec
	s.vars, spec.Vars = append(s.vars, spec.Vars...), nil
	if len(spec.CommonLabels) > 0 {
		spec.Labels = append(spec.Labels, types.Label{Pairs: spec.CommonLabels, IncludeSelectors: true})
	}
	spec.Patches = append(k.separate(strategicMerges(spec), false), spec.Patches...)

	// JSON patches see the labels and annotations that were added, and replacements see what they did.
	var steps []builtinStep
	for _, patch := range spec.PatchesJson6902 {
		steps = append(steps, builtinStep{Kind: "PatchTransformer", Patch: patch})
	}
	if len(steps) > 0 && len(spec.Replacements) > 0 {
		steps = append(steps, builtinStep{Kind: "ReplacementTransformer", Replacements: spec.Replacements})
		spec.Replacements = nil
	}
	for i, step := range slices.Backward(steps) {
		step.APIVersion, step.Metadata.Name = konfig.BuiltinPluginApiVersion, "restated-"+strconv.Itoa(i)
		configuration, err := yaml.Marshal(step)
		if err != nil {
			return err
		}
		spec.Transformers = slices.Insert(spec.Transformers, 0, string(configuration))
	}
	spec.CommonLabels, spec.PatchesStrategicMerge, spec.PatchesJson6902 = nil, nil, nil
	return nil
}

// builtinStep is the configuration of a built-in transformer.
type builtinStep struct {
	APIVersion string           `json:"apiVersion"`
	Kind       string           `json:"kind"`
	Metadata   types.ObjectMeta `json:"metadata"`
	types.Patch
	Replacements []types.ReplacementField `json:"replacements,omitempty"`
}

// patchesOf gives the patches of all three fields in one form.
func patchesOf(spec *types.Kustomization) []types.Patch {
	return slices.Concat(strategicMerges(spec), spec.Patches, spec.PatchesJson6902) //nolint:staticcheck // Users still write the deprecated fields.
}

func strategicMerges(spec *types.Kustomization) []types.Patch {
	var patches []types.Patch
	for _, entry := range spec.PatchesStrategicMerge { //nolint:staticcheck // Users still write the deprecated fields.
		if isInline(string(entry)) {
			patches = append(patches, types.Patch{Patch: string(entry)})
		} else {
			patches = append(patches, types.Patch{Path: string(entry)})
		}
	}
	return patches
}

// fillVars does the work of the deprecated vars, which have no newer form. One whose object is not found stays a
// placeholder.
func fillVars(resources []*resource.Resource, vars []types.Var) {
	for _, v := range vars {
		v.Defaulting()
		var source *resource.Resource
		for _, r := range resources {
			// Prefixes and suffixes have been added by now.
			matches := r.GetKind() == v.ObjRef.Kind && strings.Contains(r.GetName(), v.ObjRef.Name)
			if matches && (source == nil || len(r.GetName()) < len(source.GetName())) {
				source = r
			}
		}
		if source == nil {
			continue
		}
		// Only text is filled in: a number may be meant for a field that takes text, which only kustomize knows.
		if value, err := source.GetString(v.FieldRef.FieldPath); err == nil {
			for _, r := range resources {
				fillVar(r.YNode(), "$("+v.Name+")", value)
			}
		}
	}
}

func fillVar(node *kyaml.Node, reference, value string) {
	if strings.Contains(node.Value, reference) {
		node.Value, node.Style = strings.ReplaceAll(node.Value, reference, value), kyaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		fillVar(child, reference, value)
	}
}
