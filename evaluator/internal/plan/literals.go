package plan

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
)

// literals gathers the statements that spell out a value, so that it is made in one step, or once if it is constant.
type literals struct {
	*translator
	steps block
	// open holds the collections that may still get items, outermost first.
	open []literal
}

type literal struct {
	target ir.Local
	// items alternate between keys and values in an object.
	items []slot
	make  func(items []*ast.Term) ast.Value
}

// take says whether the statement is part of a literal.
func (l *literals) take(statement ir.Stmt) bool {
	switch s := statement.(type) {
	case *ir.MakeNullStmt:
		l.fixed[s.Target] = l.constant(ast.Null{})
	case *ir.MakeNumberIntStmt:
		l.fixed[s.Target] = l.constant(ast.InternedTerm(int(s.Value)).Value)
	case *ir.AssignIntStmt:
		l.fixed[s.Target] = l.constant(ast.InternedTerm(int(s.Value)).Value)
	case *ir.MakeNumberRefStmt:
		l.fixed[s.Target] = l.constant(ast.Number(l.static.Strings[s.Index].Value))
	case *ir.MakeArrayStmt:
		l.open = append(l.open, literal{target: s.Target, make: makeArray})
	case *ir.MakeSetStmt:
		l.open = append(l.open, literal{target: s.Target, make: makeSet})
	case *ir.MakeObjectStmt:
		l.open = append(l.open, literal{target: s.Target, make: makeObject})
	case *ir.ArrayAppendStmt:
		return l.add(s.Array, s.Value)
	case *ir.SetAddStmt:
		return l.add(s.Set, s.Value)
	case *ir.ObjectInsertStmt:
		return l.add(s.Object, s.Key, s.Value)
	default:
		return false
	}
	return true
}

func (l *literals) add(collection ir.Local, items ...ir.Operand) bool {
	at := slices.IndexFunc(l.open, func(open literal) bool { return open.target == collection })
	if at < 0 {
		return false
	}
	l.finishFrom(at + 1)
	l.open[at].items = append(l.open[at].items, l.operands(items)...)
	return true
}

func (l *literals) finishAll() { l.finishFrom(0) }

func (l *literals) finishFrom(first int) {
	for _, open := range l.open[first:] {
		// An empty collection is made anew each time, as it may be the start of a comprehension or a partial rule.
		if len(open.items) > 0 && !slices.ContainsFunc(open.items, func(item slot) bool { return l.slots[item] == nil }) {
			l.fixed[open.target] = l.constant(open.from(l.slots))
			continue
		}
		target := l.write(open.target)
		l.steps = append(l.steps, func(m *machine) exit { return m.set(target, ast.NewTerm(open.from(m.slots))) })
	}
	l.open = l.open[:first]
}

func (l literal) from(slots []*ast.Term) ast.Value {
	items := make([]*ast.Term, len(l.items))
	for i, item := range l.items {
		items[i] = slots[item]
	}
	return l.make(items)
}

func makeArray(items []*ast.Term) ast.Value {
	if len(items) == 0 {
		return ast.InternedEmptyArrayValue // appending to an array gives a new one
	}
	return ast.NewArray(items...)
}

func makeSet(items []*ast.Term) ast.Value { return ast.NewSet(items...) }

func makeObject(items []*ast.Term) ast.Value {
	object := ast.NewObjectWithCapacity(len(items) / 2)
	for pair := range slices.Chunk(items, 2) {
		object.Insert(pair[0], pair[1])
	}
	return object
}
