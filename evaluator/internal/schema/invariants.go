package schema

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// prunedField is a field that the server removes.
type prunedField struct {
	Path path `json:"path"`
	// Declared names the fields that the schema has in its place.
	Declared []string `json:"declared"`
	// Home is an object one level up or down that declares the field.
	Home *path `json:"home,omitempty"`
	// Metadata says that it is a key of an embedded resource's metadata, which no schema can declare.
	Metadata bool `json:"metadata,omitempty"`
	// Unmergeable says that server-side apply refuses the resource for it.
	Unmergeable bool `json:"unmergeable,omitempty"`
}

// prune removes the fields that the schema does not declare. original gives the value as it was.
func prune(value any, original func() any, s *structural.Structural, isResource bool, at path) []prunedField {
	// Without a parent, the library would not tell of a field that is called kind, apiVersion or metadata.
	const parent = "$"
	options := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true, ParentPath: []string{parent}}
	removed := pruning.PruneWithOptions(value, s, isResource, options)
	if len(removed) == 0 {
		return nil
	}
	before := original()
	fields := make([]prunedField, len(removed))
	for i, text := range removed {
		steps := resolve(map[string]any{parent: before}, text)[1:]
		if fields[i] = (prunedField{Path: at.to(steps...), Declared: []string{}}); i < mostHints {
			fields[i].addHints(s, steps, at)
		}
	}
	return fields
}

// mostHints bounds the fields of a value that get hints, as each lists all its schema's fields.
const mostHints = 100

func (f *prunedField) addHints(root *structural.Structural, steps, at path) {
	name, _ := steps[len(steps)-1].(string)
	ownerPath := steps[:len(steps)-1]
	var above *structural.Structural
	owner := root
	for _, step := range ownerPath {
		above, owner = owner, child(owner, step)
	}
	if owner == nil {
		return
	}

	declares := func(s *structural.Structural) bool {
		_, declared := s.Properties[name]
		return declared
	}
	f.Declared = sortedKeys(owner.Properties)
	if i := slices.IndexFunc(f.Declared, func(sibling string) bool { return declares(child(owner, sibling)) }); i >= 0 {
		f.Home = new(at.to(ownerPath...).to(f.Declared[i]))
	} else if above != nil && declares(above) {
		f.Home = new(at.to(ownerPath[:len(ownerPath)-1]...))
	}
}

// embeddedFault is a fault in the apiVersion, kind or metadata of an embedded resource.
type embeddedFault struct {
	Path    path   `json:"path"`
	Missing bool   `json:"missing,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

// checkEmbedded checks each embedded resource at or below the value, and removes unknown keys from its metadata.
func checkEmbedded(ctx context.Context, value any, s *structural.Structural, at path) (faults []embeddedFault, pruned []prunedField) {
	walk(value, s, at, func(value any, s *structural.Structural, at path) {
		resource, ok := value.(map[string]any)
		if !ok || !s.XEmbeddedResource {
			return
		}
		before := map[string]any{"metadata": runtime.DeepCopyJSONValue(resource["metadata"])}
		// Validate finds whatever Coerce refuses, and does not stop at the first.
		_, unknown := objectmeta.CoerceWithOptions(nil, resource, nil, true, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
		errs := objectmeta.Validate(ctx, nil, resource, nil, true)
		slices.SortFunc(errs, func(a, b *field.Error) int {
			return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail))
		})
		for _, err := range errs {
			found := embeddedFault{Path: at.to(resolve(resource, err.Field)...), Detail: cmp.Or(err.Detail, err.Type.String())}
			if err.Type == field.ErrorTypeRequired && !strings.Contains(err.Field, ".") {
				found = embeddedFault{Path: at.to(err.Field), Missing: true}
			}
			faults = append(faults, found)
		}
		if len(errs) > 0 {
			return
		}
		for _, text := range unknown {
			pruned = append(pruned, prunedField{Path: at.to(resolve(before, text)...), Declared: []string{}, Metadata: true})
		}
	})
	return faults, pruned
}

// duplicate is an item that repeats an earlier one of a set, or its keys in a map list.
type duplicate struct {
	Path path `json:"path"`
	// Keys holds the repeated keys of a map list with their values. It is absent for a set.
	Keys any `json:"keys,omitempty"`
}

func findDuplicates(resource map[string]any, root *structural.Structural) []duplicate {
	const name = "list"
	var duplicates []duplicate
	walk(resource, root, nil, func(value any, s *structural.Structural, at path) {
		if list, ok := value.([]any); !ok || len(list) < 2 || s.XListType == nil {
			return
		}
		holder := map[string]any{name: value}
		shallow := &structural.Structural{Properties: map[string]structural.Structural{name: {Extensions: s.Extensions}}}
		for _, err := range listtype.ValidateListSetsAndMaps(nil, shallow, holder) {
			if err.Type != field.ErrorTypeDuplicate {
				continue // an item of the wrong type, which the checker reports
			}
			found := duplicate{Path: at.to(resolve(holder, err.Field)[1:]...)}
			if *s.XListType == "map" {
				found.Keys = err.BadValue
			}
			duplicates = append(duplicates, found)
		}
	})
	return duplicates
}

// scaleFault is a value that the scale subresource cannot use.
type scaleFault struct {
	Path path `json:"path"`
	// Role is the key of the subresource that points at the value.
	Role string `json:"role"`
}

func checkScale(resource map[string]any, scale ast.Object) []scaleFault {
	var faults []scaleFault
	for _, role := range []string{"specReplicasPath", "statusReplicasPath", "labelSelectorPath"} {
		text := strings.TrimPrefix(textAt(scale, role), ".")
		if text == "" {
			continue
		}
		var replicas int64
		var err error
		if keys := strings.Split(text, "."); role == "labelSelectorPath" {
			_, _, err = unstructured.NestedString(resource, keys...)
		} else {
			replicas, _, err = unstructured.NestedInt64(resource, keys...)
		}
		if err != nil || replicas < 0 || replicas > math.MaxInt32 {
			faults = append(faults, scaleFault{Path: resolve(resource, text), Role: role})
		}
	}
	return faults
}
