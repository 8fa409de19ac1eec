package visit

import "github.com/open-policy-agent/opa/v1/ast"

// edits changes a list or an object without touching the original, and costs nothing while there is no change.
// It maps the term of a key or an index to the new value, or to nil to remove it.
type edits struct {
	changed map[ast.Value]*ast.Term
}

func (e *edits) set(step, old, value *ast.Term) {
	if value == old {
		return
	}
	if e.changed == nil {
		e.changed = map[ast.Value]*ast.Term{}
	}
	e.changed[step.Value] = value
}

func (e *edits) apply(term *ast.Term) *ast.Term {
	if e.changed == nil {
		return term
	}
	if list, isList := term.Value.(*ast.Array); isList {
		items := make([]*ast.Term, list.Len())
		for i := range items {
			items[i] = e.get(ast.InternedTerm(i), list.Elem(i))
		}
		return ast.ArrayTerm(items...)
	}
	object, _ := term.Value.(ast.Object)
	kept := ast.NewObjectWithCapacity(object.Len())
	object.Foreach(func(key, value *ast.Term) {
		if value = e.get(key, value); value != nil {
			kept.Insert(key, value)
		}
	})
	return ast.NewTerm(kept)
}

func (e *edits) get(step, old *ast.Term) *ast.Term {
	if value, changed := e.changed[step.Value]; changed {
		return value
	}
	return old
}
