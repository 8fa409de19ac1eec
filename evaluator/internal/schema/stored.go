package schema

import (
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// recall gives the object that the previous manifest left in the cluster, as it is read in the version of the new one.
// It does not fit if its defaults outgrow any request.
func (a *admission) recall(v version) (past history, fits bool) {
	if a.previous == nil {
		return history{}, true
	}
	old, live := a.previous.Unstructured(), a.previous.Text("metadata", "uid") != ""
	_, name, _ := strings.Cut(a.previous.Text("apiVersion"), "/")
	written := a.find(func(other version) bool { return other.name == name })
	if !live {
		a.discardStatus(old, written)
	}

	// It was decoded as written and then as stored, with defaults both times. A webhook is taken to lose nothing.
	stages := []version{written, a.find(isStorage)}
	if a.definition.converts {
		stages = []version{v}
	}
	for _, stage := range stages {
		a.coerce(old, stage)
		if stage.schema != nil && a.dialect.layout.defaults {
			structure := stage.schema.formIn(a.dialect.values).structure
			if roomAfterDefaults(old, structure, mostValues) < 0 {
				return history{}, false
			}
			defaulting.Default(old, structure)
		}
	}
	a.coerce(old, v)
	old["apiVersion"] = a.object["apiVersion"]

	structure := v.schema.formIn(a.dialect.values).structure
	a.fillMetadata(old, structure)
	if live {
		var applied map[string]any
		_ = json.Unmarshal([]byte(a.previous.Text("metadata", "annotations", manifest.LastApplied)), &applied) // without it, all is kept
		keepUnmanaged(a.object, old, applied, structure)
	}
	return history{old: old, uncertain: a.definition.converts && name != v.name}, true
}

// find gives the first such version, or one without parts.
func (a *admission) find(such func(version) bool) version {
	versions := a.definition.versionsIn(a.dialect.layout)
	if i := slices.IndexFunc(versions, such); i >= 0 {
		return versions[i]
	}
	return version{}
}

func isStorage(v version) bool { return v.storage }

// coerce removes what the version's schema does not keep.
func (a *admission) coerce(object map[string]any, v version) {
	if v.schema == nil || !a.definition.prunes || !a.dialect.values.extensions {
		return
	}
	structure := v.schema.formIn(a.dialect.values).structure
	pruning.Prune(object, structure, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, structure)
}

// keepUnmanaged copies the fields of a live object that others wrote, since applying leaves them in place.
// applied is the manifest that kubectl last applied, or nil if the object was applied server-side.
func keepUnmanaged(value, live, applied any, s *structural.Structural) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		stored, _ := live.(map[string]any)
		managed, _ := applied.(map[string]any)
		for key, kept := range stored {
			_, removed := managed[key]
			if field, written := value[key]; written {
				keepUnmanaged(field, kept, managed[key], child(s, key))
			} else if !removed {
				value[key] = runtime.DeepCopyJSONValue(kept)
			}
		}
	case []any:
		// kubectl replaces a custom resource's list whole. The server merges the items of a map list.
		if stored, ok := live.([]any); ok && applied == nil {
			byKey := common.MakeMapList(&model.Structural{Structural: s}, stored)
			for _, item := range value {
				keepUnmanaged(item, byKey.Get(item), nil, s.Items)
			}
		}
	}
}

// keepStatus carries the stored status over, where only the subresource can write it.
func (a *admission) keepStatus(old map[string]any, v version) {
	if status, stored := old["status"]; stored && objectAt(v.subresources, "status") != nil {
		a.object["status"] = status
	}
}

// lostField is a field of the resource's own version that the storage version does not declare.
type lostField struct {
	Path    path   `json:"path"`
	Storage string `json:"storage"`
}

// checkStorage converts the resource as a server without a webhook does, by pruning it with the other schema.
func (a *admission) checkStorage(v version) {
	storage := a.find(isStorage)
	if storage.schema == nil || storage.schema == v.schema || a.definition.converts || !a.definition.prunes || !a.dialect.values.extensions {
		return
	}
	structure := storage.schema.formIn(a.dialect.values).structure
	written := a.source.Unstructured()
	for _, field := range prune(runtime.DeepCopyJSON(a.object), func() any { return a.object }, structure, true, nil) {
		if field.Path.setIn(written) {
			a.facts.Lost = append(a.facts.Lost, lostField{field.Path, storage.name})
		}
	}
}

// Default fills in the defaults of a resource's version, unless they would outgrow any request.
func (d *Definition) Default(resource map[string]any, t *target.Target) {
	apiVersion, _ := resource["apiVersion"].(string)
	spoken := dialectOf(t)
	for _, v := range d.versionsIn(spoken.layout) {
		if v.schema == nil || !spoken.layout.defaults || apiVersion != d.Group+"/"+v.name {
			continue
		}
		if structure := v.schema.formIn(spoken.values).structure; roomAfterDefaults(resource, structure, mostValues) >= 0 {
			defaulting.Default(resource, structure)
		}
	}
}
