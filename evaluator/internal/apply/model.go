// Package apply gives the object that results from a request: a server's defaults, and then the client's or the
// server's merge, by Kubernetes' own libraries.
package apply

import (
	"encoding/json"
	"maps"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// object is a part of a manifest, as apimachinery holds it.
type object = map[string]any

// Model is what one target does to built-in objects. It is safe for concurrent use.
type Model struct {
	target   *target.Target
	defaults func() map[string]object
	// lists holds, by type, the fields that are or lead to lists with keys.
	lists map[string][]keyedField
}

// For gives the model of a target.
func For(t *target.Target) *Model {
	m := &Model{target: t, lists: keyedLists(t)}
	m.defaults = sync.OnceValue(func() (defaults map[string]object) {
		_ = utiljson.Unmarshal(t.Tables["defaults"], &defaults) // The package's tests hold the table to this shape.
		return defaults
	})
	return m
}

// baseName gives "core.PodSpec" for "core.v1.PodSpec@apps.StatefulSetTemplate".
func baseName(t *target.Target, typeName string) string {
	plain, _, _ := strings.Cut(typeName, "@")
	if original := t.Types[plain]; original != nil {
		return original.Family
	}
	group, _, _ := strings.Cut(plain, ".")
	return group + plain[max(0, strings.LastIndexByte(plain, '.')):]
}

func (m *Model) typeOf(o object) string {
	apiVersion, _ := o["apiVersion"].(string)
	kind, _ := o["kind"].(string)
	if api := m.target.APIs[apiVersion][kind]; api != nil {
		return api.Type
	}
	return ""
}

// structures calls visit for a structure and then for each below it, in what visit has left.
func (m *Model) structures(o object, typeName string, visit func(o object, typeName string, typ *target.Type)) {
	typ := m.target.Types[typeName]
	if typ == nil || o == nil {
		return
	}
	visit(o, typeName, typ)
	for name, value := range o {
		field := typ.Fields[name]
		if field == nil || m.target.Types[field.Type] == nil {
			continue
		}
		switch field.In {
		case target.List:
			for _, item := range itemsOf(value) {
				m.structures(item, field.Type, visit)
			}
		case target.Map:
			for _, item := range at(o, name) {
				child, _ := item.(object)
				m.structures(child, field.Type, visit)
			}
		default:
			m.structures(at(o, name), field.Type, visit)
		}
	}
}

// prune drops the fields that the target does not keep.
func (m *Model) prune(o object) object {
	delete(o, "status")
	m.structures(o, m.typeOf(o), func(o object, _ string, typ *target.Type) {
		maps.DeleteFunc(o, func(name string, _ any) bool {
			field := typ.Fields[name]
			return field == nil && !typ.Open || field != nil && field.GatedOff != ""
		})
	})
	return o
}

// Decode gives an object as a server holds it once it is decoded, with its defaults. It is nil if it does not decode.
// The argument is used up.
func (m *Model) Decode(o map[string]any) map[string]any {
	if o = canonical(m.prune(o)); o == nil {
		return nil
	}
	m.structures(o, m.typeOf(o), func(o object, typeName string, typ *target.Type) {
		base := baseName(m.target, typeName)
		maps.DeleteFunc(o, func(_ string, value any) bool {
			list, isList := value.([]any)
			return value == nil || isList && len(list) == 0
		})
		for name, value := range m.defaults()[base] {
			if own, isSet := o[name]; !isSet || own == "" && typ.Fields[name] != nil && !typ.Fields[name].Pointer {
				o[name] = runtime.DeepCopyJSONValue(value)
			}
		}
		if complete := conditionalDefaults[base]; complete != nil {
			complete(m, o)
		}
	})
	return m.prune(o)
}

// canonical takes an object through its Go type, which settles what an empty value means and how a quantity is spelt.
func canonical(o object) object {
	typed, err := scheme.Scheme.New((&unstructured.Unstructured{Object: o}).GroupVersionKind())
	if err != nil {
		return o
	}
	text, err := json.Marshal(o)
	if err != nil || utiljson.Unmarshal(text, typed) != nil {
		return nil
	}
	o, _ = runtime.DefaultUnstructuredConverter.ToUnstructured(typed) // It is nil on an error.
	return o
}

// at gives the map under the keys, or nil.
func at(o object, keys ...string) object {
	for _, key := range keys {
		o, _ = o[key].(object)
	}
	return o
}

// made is at for a map that is made if it is missing.
func made(o object, keys ...string) object {
	for _, key := range keys {
		if at(o, key) == nil {
			o[key] = object{}
		}
		o = at(o, key)
	}
	return o
}

func itemsOf(list any) []object {
	values, _ := list.([]any)
	items := make([]object, 0, len(values))
	for _, value := range values {
		if item, isMap := value.(object); isMap {
			items = append(items, item)
		}
	}
	return items
}

func fill(o object, key string, value any) {
	if _, isSet := o[key]; !isSet && value != nil {
		o[key] = runtime.DeepCopyJSONValue(value)
	}
}
