package apply

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Update is what applying a manifest over another does.
type Update struct {
	// Stored is what the old manifest left, and Result what the server is asked to store in its place.
	Stored, Result object
	// Alone is what the new manifest would give without the merge.
	Alone object
	// Failure is set, and Result is not, where the merge itself fails.
	Failure error
}

// Update applies a manifest over the one before it, or over a live object. It is nil if either does not decode.
func (m *Model) Update(old, current *manifest.Document, method manifest.Method) *Update {
	u := &Update{Stored: m.Decode(old.Unstructured()), Alone: m.Decode(current.Unstructured())}
	if u.Stored == nil || u.Alone == nil {
		return nil
	}
	applied, wanted := old.Unstructured(), m.prune(current.Unstructured())
	if old.Text("metadata", "uid") == "" {
		m.prepareForCreate(u.Stored)
	} else if applied = nil; utiljson.Unmarshal([]byte(old.Text("metadata", "annotations", manifest.LastApplied)), &applied) != nil {
		// What its tool last applied is not known, so nothing counts as removed.
		applied = object{"apiVersion": old.Text("apiVersion"), "kind": old.Text("kind")}
	}
	delete(at(u.Stored, "metadata"), "managedFields")

	// Between API versions, what has one name is taken to be one field.
	u.Stored["apiVersion"], applied["apiVersion"], applied["kind"] = wanted["apiVersion"], wanted["apiVersion"], wanted["kind"]
	if old.Text("apiVersion") != current.Text("apiVersion") {
		if u.Stored = m.Decode(u.Stored); u.Stored == nil {
			return nil
		}
	}
	combine := mergeOnClient
	if method == manifest.ServerSide {
		combine = mergeOnServer
	}
	merged, err := combine(m.prune(applied), wanted, runtime.DeepCopyJSON(u.Stored))
	if u.Failure = err; err != nil {
		return u
	}
	if u.Result = m.Decode(merged); u.Result == nil {
		return nil
	}
	m.prepareForUpdate(u.Result, u.Stored)
	return u
}

// mergeOnClient makes kubectl's patch, and applies it as the server would.
func mergeOnClient(applied, wanted, stored object) (merged object, err error) {
	defer func() {
		// The library takes the items of a keyed list for maps.
		if cause := recover(); cause != nil {
			err = errors.New("a list has an item that is no map")
		}
	}()
	var texts [3][]byte
	for i, o := range []object{applied, wanted, stored} {
		if texts[i], err = json.Marshal(o); err != nil {
			return nil, err
		}
	}
	sample, err := scheme.Scheme.New((&unstructured.Unstructured{Object: wanted}).GroupVersionKind())
	if err != nil {
		return overlay(applied, wanted, stored), nil //nolint:nilerr // A kind without a Go type has no keyed lists.
	}
	layout, err := strategicpatch.NewPatchMetaFromStruct(sample)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(texts[0], texts[1], texts[2], layout, true)
	if err == nil {
		patch, err = strategicpatch.StrategicMergePatchUsingLookupPatchMeta(texts[2], patch, layout)
	}
	if err != nil && strings.Contains(err.Error(), "unable to find api field") {
		return overlay(applied, wanted, stored), nil // The release has a field that the Go types have since lost.
	} else if err != nil {
		return nil, err
	}
	return merged, utiljson.Unmarshal(patch, &merged)
}

// overlay merges maps by key, and replaces all else.
func overlay(applied, wanted, stored object) object {
	for key := range applied {
		if wanted[key] == nil {
			delete(stored, key)
		}
	}
	for key, value := range wanted {
		if child, isMap := value.(object); isMap && at(stored, key) != nil {
			value = overlay(at(applied, key), child, at(stored, key))
		}
		stored[key] = value
	}
	return stored
}

var typeConverter = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme.Scheme) })

// mergeOnServer applies with force, for a manager that owns what it applied before. The defaults are nobody's.
func mergeOnServer(applied, wanted, stored object) (object, error) {
	var values [3]*typed.TypedValue
	for i, o := range []object{applied, wanted, stored} {
		var err error
		// What keeps a manifest from being read as a patch is found by Repeats, for the target's own release.
		if values[i], err = typeConverter().ObjectToTyped(&unstructured.Unstructured{Object: o}, typed.AllowDuplicates); err != nil {
			return overlay(applied, wanted, stored), nil //nolint:nilerr // See above.
		}
	}
	const manager, version = "tool", "any"
	owned, err := values[0].ToFieldSet()
	if err != nil {
		return overlay(applied, wanted, stored), nil //nolint:nilerr // See above.
	}
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	result, _, err := updater.Apply(values[2], values[1], version, fieldpath.ManagedFields{manager: fieldpath.NewVersionedSet(owned, version, true)}, manager, true)
	if err != nil {
		return overlay(applied, wanted, stored), nil //nolint:nilerr // See above.
	}
	merged, _ := result.AsValue().Unstructured().(object)
	return runtime.DeepCopyJSON(merged), nil
}

type oneVersion struct{}

func (oneVersion) Convert(value *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return value, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

// TypeConverterFor gives what tells server-side apply how to merge a kind. Without a Go type, maps merge and lists do not.
func TypeConverterFor(kind schema.GroupVersionKind) managedfields.TypeConverter {
	if scheme.Scheme.Recognizes(kind) {
		return typeConverter()
	}
	return managedfields.NewDeducedTypeConverter()
}
