// Package visit is the native twin of policies/lib/visit.rego, which is the definition.
// Visiting every field is the one step that costs too much in Rego. A test holds the two equal.
package visit

import (
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Visitor lays objects over the types of one target. It is safe for concurrent use.
type Visitor struct {
	target   *target.Target
	required map[*target.Type][]string
	// differences holds, for other Visitors, each difference by the name of its type.
	differences sync.Map
}

// New prepares visits for the target.
func New(t *target.Target) *Visitor {
	required := map[*target.Type][]string{}
	for _, typ := range t.Types {
		for name, field := range typ.Fields {
			if field.Required && field.GatedOff == "" {
				required[typ] = append(required[typ], name)
			}
		}
		slices.Sort(required[typ])
	}
	return &Visitor{target: t, required: required}
}

// Visit looks at every field of the object. api is the target's record of its kind, or nil if there is none.
func (v *Visitor) Visit(object ast.Object, api *target.API) *Result {
	root, isVisited := rootOf(api)
	if !isVisited {
		return &Result{}
	}
	w := walk{Visitor: v, whole: object, path: make([]*ast.Term, 0, 16)}
	w.root, w.Nodes, w.entered = root, make([]Node, 0, 8), make([]entered, 0, 8)
	w.structure(ast.NewTerm(object), root, validated)
	if slices.ContainsFunc(w.Faults, func(f Fault) bool { return f.Cause == wrongType }) {
		w.Nodes = nil
		w.Faults = slices.DeleteFunc(w.Faults, func(f Fault) bool { return !f.foundWhileDecoding() })
	}
	return &w.Result
}

// rootOf gives the type of an object. One whose kind is not served is not visited.
func rootOf(api *target.API) (typeName string, isVisited bool) {
	switch {
	case api == nil || api.State == target.Served && api.Type == "":
		return target.AnyObject, true
	case api.State != target.Served:
		return "", false
	}
	return api.Type, true
}

// validated is the care of a field that is neither target.Decoded nor target.Discarded.
const validated = ""

type walk struct {
	*Visitor
	Result
	whole ast.Object
	path  []*ast.Term
}

// member is a known field of a structure, with its owner's type and care.
type member struct {
	*target.Field
	owner, name, care string
}

// structure visits one structure, and returns it as the server stores it.
func (w *walk) structure(term *ast.Term, typeName, care string) *ast.Term {
	typ := w.target.Types[typeName]
	if typ == nil {
		return term
	}
	object, isObject := term.Value.(ast.Object)
	if !isObject {
		object = ast.NewObject() // a null in a list
	}
	w.entered = append(w.entered, entered{typeName, object})
	if care == validated && len(w.path) == 5 && typ.Family == "core.Volume" && w.isReplaced(object) {
		care = target.Decoded
	}
	stored := edits{}
	object.Foreach(func(key, value *ast.Term) {
		w.push(key)
		stored.set(key, value, w.field(typ, typeName, text(key), value, care))
		w.pop()
	})
	if care != validated {
		return stored.apply(term)
	}
	for _, name := range w.required[typ] {
		key := ast.InternedTerm(name)
		if value := object.Get(key); value == nil || isNull(value) || unset(value, typ.Fields[name]) {
			w.fault(required, member{owner: typeName, name: name}, ast.InternedNullTerm, key)
		}
	}
	term = stored.apply(term)
	if isObject {
		object, _ = term.Value.(ast.Object)
	}
	w.Nodes = append(w.Nodes, Node{Family: typ.Family, Value: object, path: slices.Clone(w.path)})
	return term
}

// isReplaced reports whether a volume of the template is named like one of a StatefulSet's claim templates.
func (w *walk) isReplaced(volume ast.Value) bool {
	claims, _ := manifest.ValueAt(w.whole, "spec", "volumeClaimTemplates").(*ast.Array)
	name := manifest.ValueAt(volume, "name")
	return claims != nil && name != nil && manifest.ValueAt(w.whole, "kind") == ast.String("StatefulSet") && claims.Until(func(claim *ast.Term) bool {
		other := manifest.ValueAt(claim.Value, "metadata", "name")
		return other != nil && other.Compare(name) == 0
	})
}

// field visits one field, and returns what the server stores of it, or nil.
func (w *walk) field(typ *target.Type, typeName, name string, value *ast.Term, care string) *ast.Term {
	m := member{Field: typ.Fields[name], owner: typeName, name: name, care: care}
	if m.Field == nil {
		if typ.Open || care == target.Discarded {
			return value
		}
		w.fault(unknown, m, value)
		return nil
	}
	stored := value
	if !isNull(value) {
		set := care != target.Discarded && !unset(value, m.Field)
		if set && m.GatedOff != "" {
			w.fault(gated, m, value)
		} else if set && m.Deprecated != nil {
			w.fault(deprecated, m, value)
		}
		stored = w.collection(m, m.In, value, set && care == validated && m.GatedOff == "")
	}
	if care != target.Discarded && (isNull(value) || m.GatedOff != "") {
		w.lost = append(w.lost, w.path...)
		return nil
	}
	return stored
}

// collection visits the values of a field. checked says whether the server validates them.
func (w *walk) collection(m member, in string, term *ast.Term, checked bool) *ast.Term {
	if in == "" {
		return w.value(m, term, checked)
	}
	stored := edits{}
	item := func(step, value *ast.Term, inner string) {
		w.push(step)
		if inner == "" || !isNull(value) {
			stored.set(step, value, w.collection(m, inner, value, checked))
		}
		w.pop()
	}
	list, isList := term.Value.(*ast.Array)
	object, isMap := term.Value.(ast.Object)
	switch {
	case isList && in == target.List:
		for i := range list.Len() {
			item(ast.InternedTerm(i), list.Elem(i), "")
		}
		if checked && m.Unique != "" {
			w.checkUnique(m, list)
		}
	case isMap && in != target.List:
		inner := ""
		if in == target.MapOfLists {
			inner = target.List
		}
		object.Foreach(func(key, value *ast.Term) {
			if checked && !w.hasFormat(text(key), m.KeyFormat) {
				w.fault(keyFormat, m, key, key)
			}
			item(key, value, inner)
		})
	default:
		w.mistyped(m, term, in)
	}
	return stored.apply(term)
}

func (w *walk) value(m member, term *ast.Term, checked bool) *ast.Term {
	switch {
	case !isNull(term) && !fits(term.Value, m.Type):
		w.mistyped(m, term, m.Type)
	case strings.Contains(m.Type, "."):
		return w.structure(term, m.Type, m.careBelow())
	case checked:
		w.checkScalar(m, term)
	}
	return term
}

func (m member) careBelow() string {
	switch {
	case m.care == target.Discarded || m.GatedOff != "":
		return target.Discarded
	case m.Below != "":
		return m.Below
	}
	return m.care
}

func (w *walk) checkScalar(m member, term *ast.Term) {
	if isNull(term) && m.Type == target.String && m.In == target.List {
		term = ast.InternedEmptyString
	}
	switch value := term.Value.(type) {
	case ast.String:
		if len(m.Enum) > 0 && !slices.Contains(m.Enum, string(value)) {
			w.fault(enum, m, term)
		}
		if !w.hasFormat(string(value), m.Format) {
			w.fault(format, m, term)
		}
	case ast.Number:
		if m.Min != nil && compare(value, *m.Min) < 0 || m.Max != nil && compare(value, *m.Max) > 0 {
			w.fault(outOfRange, m, term)
		}
	}
}

func (w *walk) checkUnique(m member, list *ast.Array) {
	if list.Len() < 2 {
		return
	}
	key, seen := ast.InternedTerm(m.Unique), ast.NewSet()
	for i := range list.Len() {
		name := list.Elem(i).Get(key)
		if name == nil || isNull(name) || name.Equal(ast.InternedEmptyString) {
			continue
		}
		if seen.Contains(name) && (m.name != "volumes" || !w.isReplaced(list.Elem(i).Value)) {
			w.fault(duplicate, m, name, ast.InternedTerm(i), key)
		}
		seen.Add(name)
	}
}

func (w *walk) hasFormat(value, name string) bool {
	if name == "" {
		return true
	}
	syntax, known := w.target.Formats[name]
	return !known || hasFormat(value, syntax)
}

func (w *walk) push(step *ast.Term) { w.path = append(w.path, step) }
func (w *walk) pop()                { w.path = w.path[:len(w.path)-1] }

func (w *walk) fault(cause string, m member, value *ast.Term, below ...*ast.Term) {
	w.Faults = append(w.Faults, Fault{Cause: cause, path: slices.Concat(w.path, below), owner: m.owner, field: m.name, value: value})
}

func (w *walk) mistyped(m member, value *ast.Term, expected string) {
	w.fault(wrongType, m, value)
	w.Faults[len(w.Faults)-1].expected = expected
}
