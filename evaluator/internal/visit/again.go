package visit

import (
	"maps"
	"reflect"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// entered is a structure that a visit looked into.
type entered struct {
	typeName string
	object   ast.Object
}

// difference is how a type of one target differs from that of another, as far as a visit can tell.
type difference struct {
	// isWhole says that it may show in any structure of the type, and fields in those that have one of them.
	isWhole bool
	fields  []*ast.Term
}

// Repeats reports whether a visit for this target would give what one for the other target gave, or would have given.
// Neighbouring releases differ in few fields, so that spares most visits of a matrix.
func (v *Visitor) Repeats(other *Visitor, earlier *Result, api *target.API) bool {
	if root, isVisited := rootOf(api); root != earlier.root || !isVisited {
		return root == earlier.root
	}
	known, isKnown := v.differences.Load(other)
	if !isKnown {
		known, _ = v.differences.LoadOrStore(other, v.differencesFrom(other))
	}
	differences, _ := known.(map[string]difference)
	return !slices.ContainsFunc(earlier.entered, func(e entered) bool {
		d := differences[e.typeName]
		return d.isWhole || slices.ContainsFunc(d.fields, func(key *ast.Term) bool { return e.object.Get(key) != nil })
	})
}

func (v *Visitor) differencesFrom(other *Visitor) map[string]difference {
	differences, sameFormats := map[string]difference{}, reflect.DeepEqual(v.target.Formats, other.target.Formats)
	for name, theirs := range other.target.Types {
		ours := v.target.Types[name]
		if !sameFormats || ours == nil || ours.Family != theirs.Family || ours.Open != theirs.Open || !slices.Equal(v.required[ours], other.required[theirs]) {
			differences[name] = difference{isWhole: true}
			continue
		}
		var d difference
		for _, key := range slices.Concat(slices.Collect(maps.Keys(ours.Fields)), slices.Collect(maps.Keys(theirs.Fields))) {
			if !checksAlike(ours.Fields[key], theirs.Fields[key]) {
				d.fields = append(d.fields, ast.StringTerm(key))
			}
		}
		if d.fields != nil {
			differences[name] = d
		}
	}
	return differences
}

// checksAlike compares all that a visit reads of a field.
func checksAlike(a, b *target.Field) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameBound := func(x, y *int64) bool { return x == y || x != nil && y != nil && *x == *y }
	return a.Type == b.Type && a.In == b.In && a.Below == b.Below && a.GatedOff == b.GatedOff && (a.Deprecated == nil) == (b.Deprecated == nil) &&
		a.Pointer == b.Pointer && a.Format == b.Format && a.KeyFormat == b.KeyFormat && a.Unique == b.Unique &&
		slices.Equal(a.Enum, b.Enum) && sameBound(a.Min, b.Min) && sameBound(a.Max, b.Max)
}
