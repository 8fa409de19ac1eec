package kustomize

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Flux is what a Kustomization of Flux adds to the folder that it points to.
type Flux struct {
	// File and Line are where the object is; File is as the user would write it.
	File string `json:"-"`
	Line int    `json:"-"`
	// Generated is nil where the folder has a kustomization. Otherwise it lists the resources, as Flux would.
	Generated []string `json:"-"`

	Path            string        `json:"path"`
	TargetNamespace string        `json:"targetNamespace"`
	NamePrefix      string        `json:"namePrefix"`
	NameSuffix      string        `json:"nameSuffix"`
	Components      []string      `json:"components"`
	Patches         []types.Patch `json:"patches"`
	Images          []types.Image `json:"images"`
	CommonMetadata  struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"commonMetadata"`
	PostBuild struct {
		Substitute     map[string]string `json:"substitute"`
		SubstituteFrom []Reference       `json:"substituteFrom"`
	} `json:"postBuild"`
	SourceRef               Reference `json:"sourceRef"`
	IgnoreMissingComponents bool      `json:"ignoreMissingComponents"`
}

// Reference names another object of the cluster.
type Reference struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// ReadFlux takes a Kustomization of Flux. The error is a spec with a value of the wrong type.
func ReadFlux(d *manifest.Document) (*Flux, error) {
	flux := &Flux{File: d.File, Line: d.Line}
	object := struct {
		Spec *Flux `json:"spec"`
	}{flux}
	return flux, json.Unmarshal(d.JSON(), &object)
}

// amend edits the folder's own kustomization, as Flux does.
func (f *Flux) amend(spec *types.Kustomization) {
	spec.Namespace = cmp.Or(f.TargetNamespace, spec.Namespace)
	spec.NamePrefix, spec.NameSuffix = cmp.Or(f.NamePrefix, spec.NamePrefix), cmp.Or(f.NameSuffix, spec.NameSuffix)
	spec.Patches = append(spec.Patches, f.Patches...)
	spec.Images = append(spec.Images, f.Images...)
	for _, component := range f.Components {
		if !slices.Contains(spec.Components, component) {
			spec.Components = append(spec.Components, component)
		}
	}
	if len(f.CommonMetadata.Labels) > 0 {
		spec.Labels = append(spec.Labels, types.Label{Pairs: f.CommonMetadata.Labels})
	}
	if spec.CommonAnnotations == nil {
		spec.CommonAnnotations = map[string]string{}
	}
	maps.Copy(spec.CommonAnnotations, f.CommonMetadata.Annotations)
}
