package visit

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Schemas is the native twin of policies/lib/schema_visit.rego, which is the definition.
type Schemas struct {
	// Keywords are the keys of the definition's uses.
	Keywords []string
	// Term is {uses, in_junctors}.
	Term *ast.Term
}

// SchemaRoots gives the nodes that hold a CRD's schemas. Targets with the same ones share a visit to them.
func (r *Result) SchemaRoots() (roots []Node) {
	for _, node := range r.Nodes {
		if node.Family == "apiextensions.CustomResourceValidation" {
			roots = append(roots, node)
		}
	}
	return roots
}

// WalkSchemas looks at every node of the schemas.
func WalkSchemas(roots []Node) *Schemas {
	var w schemaWalk
	for _, root := range roots {
		key := ast.InternedTerm("openAPIV3Schema")
		if schema := root.Value.Get(key); schema != nil {
			path := append(slices.Clone(root.path), key)
			w.node(schema, place{path: path, outside: slices.Clone(path)})
		}
	}
	found := &Schemas{Term: ast.ObjectTerm(
		ast.Item(ast.InternedTerm("uses"), w.uses.term()),
		ast.Item(ast.InternedTerm("in_junctors"), ast.ArrayTerm(w.inJunctors...)),
	)}
	for _, use := range w.uses {
		found.Keywords = append(found.Keywords, use.name)
	}
	return found
}

type schemaWalk struct {
	uses       groups
	inJunctors []*ast.Term
}

// place is where a node lies. Its slices share their arrays with those of its siblings.
type place struct {
	path, outside []*ast.Term
	opaque        bool
}

func (p place) below(steps ...*ast.Term) place {
	return place{append(p.path, steps...), append(p.outside, steps...), p.opaque}
}

func (p place) branch(steps ...*ast.Term) place {
	return place{append(p.path, steps...), p.outside, p.opaque}
}

func (p place) term(value *ast.Term) *ast.Term {
	return ast.ObjectTerm(
		ast.Item(ast.InternedTerm("path"), ast.ArrayTerm(slices.Clone(p.path)...)),
		ast.Item(ast.InternedTerm("outside"), ast.ArrayTerm(slices.Clone(p.outside)...)),
		ast.Item(ast.InternedTerm("opaque"), ast.InternedTerm(p.opaque)),
		ast.Item(ast.InternedTerm("value"), value),
	)
}

func (w *schemaWalk) node(value *ast.Term, at place) {
	if isNull(value) {
		value = ast.InternedEmptyObject
	}
	var made *ast.Term
	node := func() *ast.Term {
		if made == nil {
			made = at.term(value)
		}
		return made
	}
	if len(at.path) != len(at.outside) {
		w.inJunctors = append(w.inJunctors, node())
	}
	schema, isObject := value.Value.(ast.Object)
	if !isObject || !hasPlainType(schema) {
		w.uses.add("type", node())
	}
	if !isObject {
		return
	}
	schema.Foreach(func(key, child *ast.Term) {
		if keyword := text(key); keyword != "type" && !ordinary(keyword, child.Value) {
			w.uses.add(keyword, node())
		}
		w.children(key, child, at)
	})
}

func (w *schemaWalk) children(key, value *ast.Term, at place) {
	mapping, isObject := value.Value.(ast.Object)
	list, isList := value.Value.(*ast.Array)
	switch keyword := text(key); {
	case isObject && keyword == "properties":
		mapping.Foreach(func(name, child *ast.Term) { w.node(child, at.below(key, name)) })
	case isObject && (keyword == "items" || keyword == "additionalProperties"):
		at.opaque = true
		w.node(value, at.below(key))
	case isObject && keyword == "not":
		w.node(value, at.branch(key))
	case isList && (keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf"):
		for i := range list.Len() {
			w.node(list.Elem(i), at.branch(key, ast.InternedTerm(i)))
		}
	}
}

func ordinary(keyword string, value ast.Value) bool {
	switch value := value.(type) {
	case ast.String:
		return keyword == "description" || keyword == "format"
	case ast.Object:
		return keyword == "properties" || keyword == "items"
	case *ast.Array:
		return keyword == "required" && value.Len() > 0 && !value.Until(func(name *ast.Term) bool {
			_, isText := name.Value.(ast.String)
			return !isText
		})
	}
	return false
}

func hasPlainType(schema ast.Object) bool {
	name := schema.Get(ast.InternedTerm("type"))
	if name == nil {
		return false
	}
	switch text(name) {
	case "string", "object", "integer", "number", "boolean":
		return true
	case "array":
		items := schema.Get(ast.InternedTerm("items"))
		return items != nil && ordinary("items", items.Value)
	}
	return false
}
