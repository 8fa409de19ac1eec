package plan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
)

// statement gives the step for all but a literal, or nil if there is nothing to do.
func (t *translator) statement(statement ir.Stmt) step {
	switch s := statement.(type) {
	case *ir.NopStmt, *ir.ReturnLocalStmt: // OPA returns only at a function's end
		return nil
	case *ir.CallStmt:
		return t.call(s)
	case *ir.CallDynamicStmt:
		return t.callByPath(s)
	case *ir.BlockStmt:
		return nested(t.blocks(s.Blocks))
	case *ir.NotStmt:
		return negated(t.block(s.Block))
	case *ir.ScanStmt:
		return scan(t.read(s.Source), t.write(s.Key), t.write(s.Value), t.block(s.Block))
	case *ir.BreakStmt:
		leaves := exit(s.Index) + 1
		return func(*machine) exit { return leaves }

	case *ir.DotStmt:
		source, key, target := t.operand(s.Source), t.operand(s.Key), t.write(s.Target)
		return func(m *machine) exit { return m.set(target, m.slots[source].Get(m.slots[key])) }
	case *ir.LenStmt:
		source, target := t.operand(s.Source), t.write(s.Target)
		return func(m *machine) exit { return m.set(target, length(m.slots[source])) }
	case *ir.AssignVarStmt:
		source, target := t.operand(s.Source), t.write(s.Target)
		return func(m *machine) exit { return m.set(target, m.slots[source]) }
	case *ir.ResetLocalStmt:
		target := t.write(s.Target)
		return func(m *machine) exit { m.slots[target] = nil; return next }

	case *ir.EqualStmt:
		a, b := t.operand(s.A), t.operand(s.B)
		return func(m *machine) exit { return require(m.slots[a].Equal(m.slots[b])) }
	case *ir.NotEqualStmt:
		a, b := t.operand(s.A), t.operand(s.B)
		return func(m *machine) exit { return require(!m.slots[a].Equal(m.slots[b])) }
	case *ir.IsDefinedStmt:
		source := t.read(s.Source)
		return func(m *machine) exit { return require(m.slots[source] != nil) }
	case *ir.IsUndefinedStmt:
		source := t.read(s.Source)
		return func(m *machine) exit { return require(m.slots[source] == nil) }
	case *ir.IsArrayStmt:
		return is[*ast.Array](t.operand(s.Source))
	case *ir.IsObjectStmt:
		return is[ast.Object](t.operand(s.Source))
	case *ir.IsSetStmt:
		return is[ast.Set](t.operand(s.Source))

	case *ir.AssignVarOnceStmt:
		return assignOnce(t.operand(s.Source), t.write(s.Target), t.problem(s, "a rule or function has two values"))
	case *ir.ArrayAppendStmt:
		return appendTo(t.grow(s.Array, s), t.operand(s.Value))
	case *ir.SetAddStmt:
		return addTo(t.grow(s.Set, s), t.operand(s.Value))
	case *ir.ObjectInsertStmt:
		return insert(t.grow(s.Object, s), t.operand(s.Key), t.operand(s.Value), nil)
	case *ir.ObjectInsertOnceStmt:
		return insert(t.grow(s.Object, s), t.operand(s.Key), t.operand(s.Value), t.problem(s, "an object's key has two values"))
	}
	t.refuse(statement)
	return nil
}

func nested(blocks []block) step {
	return func(m *machine) exit {
		for _, b := range blocks {
			if e := b.run(m); e > undefined {
				return e - 1
			}
		}
		return next
	}
}

func negated(b block) step {
	return func(m *machine) exit {
		if e := b.run(m); e != next {
			return e - 1
		}
		return undefined
	}
}

// scan counts as two blocks: the body, and the loop around it.
func scan(source, key, value slot, body block) step {
	return func(m *machine) exit {
		e := next
		stops := func(k, v *ast.Term) bool {
			m.slots[key], m.slots[value] = k, v
			e = m.turn(body)
			return e > undefined
		}
		switch collection := m.slots[source].Value.(type) {
		case *ast.Array:
			for i := range collection.Len() {
				if stops(ast.InternedTerm(i), collection.Elem(i)) {
					break
				}
			}
		case ast.Object:
			for _, k := range collection.Keys() {
				if stops(k, collection.Get(k)) {
					break
				}
			}
		case ast.Set:
			for _, item := range collection.Slice() {
				if stops(item, item) {
					break
				}
			}
		}
		return max(e-2, next)
	}
}

func length(term *ast.Term) *ast.Term {
	if collection, has := term.Value.(interface{ Len() int }); has {
		return ast.InternedTerm(collection.Len())
	}
	return nil
}

func is[T ast.Value](source slot) step {
	return func(m *machine) exit {
		_, holds := m.slots[source].Value.(T)
		return require(holds)
	}
}

func assignOnce(source, target slot, conflict func() error) step {
	return func(m *machine) exit {
		if earlier := m.slots[target]; earlier != nil && !earlier.Equal(m.slots[source]) {
			return m.fail(conflict())
		}
		return m.set(target, m.slots[source])
	}
}

func appendTo(array, value slot) step {
	return func(m *machine) exit {
		items, _ := m.slots[array].Value.(*ast.Array)
		return m.set(array, ast.NewTerm(items.Append(m.slots[value])))
	}
}

func addTo(set, value slot) step {
	return func(m *machine) exit {
		items, _ := m.slots[set].Value.(ast.Set)
		items.Add(m.slots[value])
		return next
	}
}

// insert replaces an earlier value, unless it is given the error for a conflict.
func insert(object, key, value slot, conflict func() error) step {
	return func(m *machine) exit {
		items, _ := m.slots[object].Value.(ast.Object)
		switch earlier := items.Get(m.slots[key]); {
		case earlier == nil || conflict == nil:
			items.Insert(m.slots[key], m.slots[value])
		case !earlier.Equal(m.slots[value]):
			return m.fail(conflict())
		}
		return next
	}
}
