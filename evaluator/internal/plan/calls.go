package plan

import (
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/topdown"
)

func (t *translator) call(s *ir.CallStmt) step {
	f := t.byName[s.Func]
	if f == nil {
		return t.callBuiltin(s)
	}
	args, target := t.operands(s.Args[ir.Unused:]), t.write(s.Result)
	if len(args) == 0 {
		return func(m *machine) exit { return m.returned(target, m.rule(f)) }
	}
	return func(m *machine) exit {
		for i, arg := range args {
			m.slots[f.params[i]] = m.slots[arg]
		}
		return m.returned(target, m.call(f))
	}
}

func (t *translator) callBuiltin(s *ir.CallStmt) step {
	builtin := topdown.GetBuiltin(s.Func)
	// Functions such as time.now_ns need state that only the interpreter keeps.
	if builtin == nil || ast.BuiltinMap[s.Func].Nondeterministic {
		t.refuse(s)
		return nil
	}
	if ast.BuiltinMap[s.Func].Relation {
		builtin = allAnswers(builtin)
	}
	args, row, target := t.operands(s.Args), int(t.reserve(len(s.Args))), t.write(s.Result)
	return func(m *machine) exit {
		operands := m.slots[row : row+len(args)]
		for i, arg := range args {
			operands[i] = m.slots[arg]
		}
		m.answer = nil
		// As in the interpreter, a function that fails is undefined, unless it asks for a halt.
		if err := builtin(m.builtins, operands, m.keep); err != nil && errors.As(err, &topdown.Halt{}) {
			return m.fail(err)
		}
		return m.set(target, m.answer)
	}
}

// allAnswers makes a relation, such as walk, give one array.
func allAnswers(relation topdown.BuiltinFunc) topdown.BuiltinFunc {
	return func(context topdown.BuiltinContext, operands []*ast.Term, keep func(*ast.Term) error) error {
		var answers []*ast.Term
		err := relation(context, operands, func(answer *ast.Term) error {
			answers = append(answers, answer)
			return nil
		})
		if err != nil {
			return err
		}
		return keep(ast.ArrayTerm(answers...))
	}
}

// pathTree finds a rule by the keys below data.
type pathTree struct {
	rule  *function
	below map[ast.String]*pathTree
}

func (tree *pathTree) add(path []string, f *function) {
	for _, key := range path {
		if tree.below == nil {
			tree.below = map[ast.String]*pathTree{}
		}
		if tree.below[ast.String(key)] == nil {
			tree.below[ast.String(key)] = &pathTree{}
		}
		tree = tree.below[ast.String(key)]
	}
	tree.rule = f
}

// undefinedRule leaves the blocks in which OPA wraps a call by path, with the look into stored data among them.
const undefinedRule exit = 4

func (t *translator) callByPath(s *ir.CallDynamicStmt) step {
	root, path, target := t.byPath, t.operands(s.Path), t.write(s.Result)
	return func(m *machine) exit {
		tree := root
		for _, key := range path {
			name, _ := m.slots[key].Value.(ast.String)
			if tree = tree.below[name]; tree == nil {
				return undefined
			}
		}
		if tree.rule == nil {
			return undefined
		}
		e := m.returned(target, m.rule(tree.rule))
		if e == undefined {
			return undefinedRule
		}
		return e
	}
}
