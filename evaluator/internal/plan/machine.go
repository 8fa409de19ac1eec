package plan

import (
	"context"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// slot is the place of a constant or a variable. Rego has no recursion, so each variable needs only one.
type slot int

const (
	inputSlot slot = iota
	dataSlot
)

// exit is how many of the enclosing blocks a step leaves.
type exit int

const (
	next      exit = 0
	undefined exit = 1
	// abort leaves more blocks than any plan nests.
	abort exit = 1 << 30
)

func require(holds bool) exit {
	if holds {
		return next
	}
	return undefined
}

type (
	step  func(*machine) exit
	block []step
)

func (b block) run(m *machine) exit {
	for _, s := range b {
		if e := s(m); e != next {
			return e
		}
	}
	return next
}

// function is a rule or a function of Rego.
type function struct {
	index  int
	params []slot
	result slot
	blocks []block
}

// machine is the state of one run.
type machine struct {
	slots []*ast.Term
	// known marks the rules whose result slot holds their value for this input.
	known []bool
	err   error

	builtins topdown.BuiltinContext
	answer   *ast.Term
	keep     func(*ast.Term) error
	turns    uint
}

func newMachine(slots []*ast.Term, functions int) *machine {
	m := &machine{slots: slices.Clone(slots), known: make([]bool, functions)}
	m.builtins.Metrics = metrics.NoOp()
	m.keep = func(answer *ast.Term) error {
		m.answer = answer
		return nil
	}
	return m
}

func (m *machine) begin(ctx context.Context, input *ast.Term) {
	clear(m.known)
	m.slots[inputSlot], m.builtins.Context, m.err = input, ctx, nil
}

func (m *machine) set(target slot, value *ast.Term) exit {
	m.slots[target] = value
	return require(value != nil)
}

func (m *machine) fail(err error) exit {
	m.err = err
	return abort
}

func (m *machine) call(f *function) *ast.Term {
	m.slots[f.result] = nil
	for _, b := range f.blocks {
		if b.run(m); m.err != nil {
			return nil
		}
	}
	return m.slots[f.result]
}

func (m *machine) rule(f *function) *ast.Term {
	if m.known[f.index] {
		return m.slots[f.result]
	}
	m.known[f.index] = true
	return m.call(f)
}

// returned stores what a call gave.
func (m *machine) returned(target slot, value *ast.Term) exit {
	if m.err != nil {
		return abort
	}
	return m.set(target, value)
}

// turn runs a loop's body once. Now and then it looks whether the run was cancelled.
func (m *machine) turn(body block) exit {
	if m.turns++; m.turns%4096 == 0 && m.builtins.Context.Err() != nil {
		return m.fail(m.builtins.Context.Err())
	}
	return body.run(m)
}
