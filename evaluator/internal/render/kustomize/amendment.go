package kustomize

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Amendment is what Flux or Argo CD makes of a folder's kustomization before it builds it.
type Amendment struct {
	// Lenient says that the tool rewrites the file, and so drops unknown keys and takes an empty one.
	Lenient bool
	// Generated lists the resources of a folder that has no kustomization. Generates says that it has none.
	Generated []string
	Generates bool

	Namespace, NamePrefix, NameSuffix string
	Components                        []string
	Patches                           []types.Patch
	Images                            []types.Image
	Replicas                          []types.Replica
	Labels                            []types.Label
	Annotations                       map[string]string
}

func (a *Amendment) generated(files *workspace.Workspace, root string) *Kustomization {
	return &Kustomization{
		File: filepath.Join(root, "kustomization.yaml"), files: files, spec: types.Kustomization{Resources: slices.Clone(a.Generated)},
	}
}

// isIdleOn reports whether all that the amendment has is patches for other kinds.
func (a *Amendment) isIdleOn(kinds []string) bool {
	mayApply := func(patch types.Patch) bool {
		// The kind of a target is a pattern.
		return patch.Path != "" || patch.Target == nil || patch.Target.Kind == "" ||
			regexp.QuoteMeta(patch.Target.Kind) != patch.Target.Kind || slices.Contains(kinds, patch.Target.Kind)
	}
	return !a.Generates && a.Namespace+a.NamePrefix+a.NameSuffix == "" && !slices.ContainsFunc(a.Patches, mayApply) &&
		len(a.Components)+len(a.Images)+len(a.Replicas)+len(a.Labels)+len(a.Annotations) == 0
}

func (a *Amendment) amend(spec *types.Kustomization) {
	spec.Namespace = cmp.Or(a.Namespace, spec.Namespace)
	spec.NamePrefix, spec.NameSuffix = cmp.Or(a.NamePrefix, spec.NamePrefix), cmp.Or(a.NameSuffix, spec.NameSuffix)
	spec.Patches, spec.Labels = append(spec.Patches, a.Patches...), append(spec.Labels, a.Labels...)
	for _, image := range a.Images {
		at := slices.IndexFunc(spec.Images, func(own types.Image) bool { return own.Name == image.Name })
		if at < 0 {
			spec.Images = append(spec.Images, image)
			continue
		}
		own := &spec.Images[at]
		if own.NewName = cmp.Or(image.NewName, own.NewName); image.NewTag != "" || image.Digest != "" {
			own.NewTag, own.Digest = image.NewTag, image.Digest
		}
	}
	for _, replica := range a.Replicas {
		spec.Replicas = append(slices.DeleteFunc(spec.Replicas, func(own types.Replica) bool { return own.Name == replica.Name }), replica)
	}
	for _, component := range a.Components {
		if !slices.Contains(spec.Components, component) {
			spec.Components = append(spec.Components, component)
		}
	}
	if spec.CommonAnnotations == nil && len(a.Annotations) > 0 {
		spec.CommonAnnotations = map[string]string{}
	}
	maps.Copy(spec.CommonAnnotations, a.Annotations)
}
