// Package plan runs Rego from the plan that OPA makes for its Wasm target: the intermediate representation that
// https://www.openpolicyagent.org/docs/ir describes. OPA parses, compiles, plans and supplies every built-in function.
// This package only steps through the result, and so spares the unification that is most of an interpreted rule's cost.
//
// A plan has no `with`, no stored data, no cache of function results and no index of comprehensions.
package plan

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/rego"
)

// Plan computes one rule from an input. It is safe for concurrent use.
type Plan struct {
	entry    *function
	machines sync.Pool
}

// New plans the rule at a dotted path below data, with all that it can reach.
func New(compiler *ast.Compiler, path string) (*Plan, error) {
	var policy *ir.Policy
	ctx := context.WithValue(context.Background(), receiver{}, &policy)
	if _, err := rego.New(rego.Compiler(compiler), rego.Target(targetName), rego.Query("data."+path)).PrepareForEval(ctx); err != nil {
		return nil, fmt.Errorf("planning %s: %w", path, err)
	}
	t, err := translate(policy)
	if err != nil {
		return nil, err
	}
	p := &Plan{entry: t.byName["g0.data."+path]}
	if p.entry == nil {
		return nil, fmt.Errorf("planning %s: there is no such rule", path)
	}
	slots, rules := t.slots, len(t.byName)
	p.machines.New = func() any { return newMachine(slots, rules) }
	return p, nil
}

// Run gives the rule's value, or nil if it is undefined.
func (p *Plan) Run(ctx context.Context, input *ast.Term) (*ast.Term, error) {
	m, _ := p.machines.Get().(*machine)
	defer p.machines.Put(m)
	m.begin(ctx, input)
	value := m.rule(p.entry)
	if m.err != nil {
		return nil, m.err
	}
	return value, nil
}

// receiver takes the plan from OPA, which hands it out only to a registered target. It is also its own context key.
type receiver struct{}

const targetName = "crdpolicy-plan"

func init() { rego.RegisterPlugin(targetName, receiver{}) }

func (receiver) IsTarget(name string) bool { return name == targetName }

func (receiver) PrepareForEval(ctx context.Context, policy *ir.Policy, _ ...rego.PrepareOption) (rego.TargetPluginEval, error) {
	wanted, ours := ctx.Value(receiver{}).(**ir.Policy)
	if !ours {
		return nil, errors.New("the target " + targetName + " is internal to crdpolicy")
	}
	*wanted = policy
	return nil, nil
}
