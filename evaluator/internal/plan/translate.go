package plan

import (
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
)

// translator turns a plan's statements into steps.
type translator struct {
	static *ir.Static
	// slots holds each constant, and nil for each variable.
	slots     []*ast.Term
	constants map[ast.Value]slot
	byName    map[string]*function
	byPath    *pathTree
	err       error

	// variables and fixed are of the function at hand. A local is fixed while it stands for a constant.
	variables, fixed map[ir.Local]slot
}

func translate(policy *ir.Policy) (*translator, error) {
	t := &translator{
		static:    policy.Static,
		slots:     []*ast.Term{inputSlot: nil, dataSlot: ast.ObjectTerm()},
		constants: map[ast.Value]slot{},
		byName:    map[string]*function{},
		byPath:    &pathTree{},
	}
	// OPA lists a function after all those that it calls.
	for index, source := range policy.Funcs.Funcs {
		t.variables, t.fixed = map[ir.Local]slot{ir.Input: inputSlot, ir.Data: dataSlot}, map[ir.Local]slot{}
		f := &function{index: index, result: t.write(source.Return)}
		for _, param := range source.Params[ir.Unused:] {
			f.params = append(f.params, t.write(param))
		}
		f.blocks = t.blocks(source.Blocks)
		t.byName[source.Name] = f
		t.byPath.add(source.Path, f)
	}
	return t, t.err
}

func (t *translator) blocks(sources []*ir.Block) []block {
	blocks := make([]block, len(sources))
	for i, source := range sources {
		blocks[i] = t.block(source)
	}
	return blocks
}

func (t *translator) block(source *ir.Block) block {
	built := literals{translator: t}
	for _, statement := range source.Stmts {
		if !built.take(statement) {
			built.finishAll()
			if s := t.statement(statement); s != nil {
				built.steps = append(built.steps, s)
			}
		}
	}
	built.finishAll()
	return built.steps
}

// reserve gives the first of some new slots in a row.
func (t *translator) reserve(count int) slot {
	t.slots = append(t.slots, make([]*ast.Term, count)...)
	return slot(len(t.slots) - count)
}

func (t *translator) constant(value ast.Value) slot {
	at, known := t.constants[value]
	if !known {
		at = t.reserve(1)
		t.slots[at], t.constants[value] = ast.NewTerm(value), at
	}
	return at
}

func (t *translator) write(local ir.Local) slot {
	delete(t.fixed, local)
	return t.read(local)
}

func (t *translator) read(local ir.Local) slot {
	if at, isFixed := t.fixed[local]; isFixed {
		return at
	}
	if _, known := t.variables[local]; !known {
		t.variables[local] = t.reserve(1)
	}
	return t.variables[local]
}

// grow gives the slot of a collection that a statement adds to.
func (t *translator) grow(local ir.Local, statement ir.Stmt) slot {
	if _, isFixed := t.fixed[local]; isFixed {
		t.refuse(statement)
	}
	return t.read(local)
}

func (t *translator) operand(operand ir.Operand) slot {
	switch value := operand.Value.(type) {
	case ir.StringIndex:
		return t.constant(ast.String(t.static.Strings[value].Value))
	case ir.Bool:
		return t.constant(ast.Boolean(value))
	default:
		local, _ := value.(ir.Local)
		return t.read(local)
	}
}

func (t *translator) operands(operands []ir.Operand) []slot {
	slots := make([]slot, len(operands))
	for i, operand := range operands {
		slots[i] = t.operand(operand)
	}
	return slots
}

func (t *translator) refuse(statement ir.Stmt) {
	if t.err == nil {
		t.err = t.problem(statement, "a plan cannot run "+strings.TrimPrefix(fmt.Sprintf("%T", statement), "*ir."))()
	}
}

// problem makes an error that names the statement's place in the Rego source, when it is needed.
func (t *translator) problem(statement ir.Stmt, what string) func() error {
	at := statement.GetLocation()
	file, row := t.static.Files[at.File].Value, at.Row
	return func() error { return fmt.Errorf("%s:%d: %s", file, row, what) }
}
