package visit

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// The causes of a Fault.
const (
	wrongType  = "wrong-type"
	unknown    = "unknown"
	gated      = "gated"
	deprecated = "deprecated"
	required   = "required"
	enum       = "enum"
	format     = "format"
	keyFormat  = "key-format"
	outOfRange = "range"
	duplicate  = "duplicate"
)

// Result is what a visit found.
type Result struct {
	Nodes  []Node
	Faults []Fault
	// lost strings together the paths of the known fields that are not stored.
	lost []*ast.Term
	// root is the type of the object, and entered the structures in it.
	root    string
	entered []entered
}

// Node is a structure that the server validates, as the server stores it.
type Node struct {
	Family string
	Value  ast.Object
	path   []*ast.Term
}

// Fault is a field that fails a check of the target's types.
type Fault struct {
	Cause                  string
	path                   []*ast.Term
	owner, field, expected string
	value                  *ast.Term
}

func (f Fault) foundWhileDecoding() bool {
	return f.Cause == wrongType || f.Cause == unknown || f.Cause == gated || f.Cause == deprecated
}

// Same says whether two visits to one object, for different targets, give the rules the same answer.
func (r *Result) Same(other *Result) bool {
	return r == other || samePath(r.lost, other.lost) &&
		slices.EqualFunc(r.Nodes, other.Nodes, Node.SamePlace) &&
		slices.EqualFunc(r.Faults, other.Faults, func(a, b Fault) bool {
			return a.Cause == b.Cause && a.owner == b.owner && a.expected == b.expected && samePath(a.path, b.path)
		})
}

// SamePlace says whether two nodes of one object are the same structure.
func (n Node) SamePlace(other Node) bool {
	return n.Family == other.Family && samePath(n.path, other.path)
}

func samePath(a, b []*ast.Term) bool { return slices.EqualFunc(a, b, (*ast.Term).Equal) }

// Term gives the result as the rules read it, with the nodes of the wanted families only.
func (r *Result) Term(wanted func(family string) bool) *ast.Term {
	var nodes, faults groups
	for _, node := range r.Nodes {
		if wanted(node.Family) {
			nodes.add(node.Family, ast.ArrayTerm(ast.ArrayTerm(node.path...), ast.NewTerm(node.Value)))
		}
	}
	for _, fault := range r.Faults {
		faults.add(fault.Cause, fault.term())
	}
	return ast.ObjectTerm(ast.Item(ast.InternedTerm("nodes"), nodes.term()), ast.Item(ast.InternedTerm("faults"), faults.term()))
}

func (f Fault) term() *ast.Term {
	object := ast.NewObject(
		ast.Item(ast.InternedTerm("path"), ast.ArrayTerm(f.path...)),
		ast.Item(ast.InternedTerm("type"), ast.StringTerm(f.owner)),
		ast.Item(ast.InternedTerm("field"), ast.StringTerm(f.field)),
		ast.Item(ast.InternedTerm("value"), f.value),
	)
	if f.expected != "" {
		object.Insert(ast.InternedTerm("expected"), ast.StringTerm(f.expected))
	}
	return ast.NewTerm(object)
}

// groups gathers terms under a handful of names, for which a list is quicker than a map.
type groups []group

type group struct {
	name  string
	items []*ast.Term
}

func (g *groups) add(name string, item *ast.Term) {
	for i := range *g {
		if existing := &(*g)[i]; existing.name == name {
			existing.items = append(existing.items, item)
			return
		}
	}
	*g = append(*g, group{name, []*ast.Term{item}})
}

func (g *groups) term() *ast.Term {
	if len(*g) == 0 {
		return ast.InternedEmptyObject
	}
	object := ast.NewObjectWithCapacity(len(*g))
	for _, each := range *g {
		object.Insert(ast.StringTerm(each.name), ast.ArrayTerm(each.items...))
	}
	return ast.NewTerm(object)
}
