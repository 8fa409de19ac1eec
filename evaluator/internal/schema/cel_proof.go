package schema

import (
	"context"
	"reflect"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"
)

// mostCases bounds the cases that one proof tries. Beyond it, the rule is not proved.
const mostCases = 20_000

// The states of a field in a case, beside a known value.
type (
	absent struct{}
	opaque struct{}
)

// proof tries a new rule on every case that the old node allowed. In a case, each field that the rules read is absent,
// has one of a few known values, or is opaque. An atom that reads something opaque may have any outcome.
type proof struct {
	node     *ruleNode
	old      *structural.Structural
	prunes   bool
	goal     *formula
	premises []*formula

	atoms    atoms
	compiled map[*atom]*expression
	fields   map[string]any
	outcomes map[*atom]truth
	cases    int
}

// proveRule says whether each value of the old node is sure to pass the rule of the new one.
func proveRule(ctx context.Context, n *ruleNode, old *structural.Structural, prunes bool, rule *expression) bool {
	if old.Type != n.schema.Type {
		return false
	}
	p := &proof{
		node: n, old: old, prunes: prunes,
		atoms: atoms{}, compiled: map[*atom]*expression{}, fields: map[string]any{}, outcomes: map[*atom]truth{},
	}
	p.goal = p.atoms.formula(rule.checked.NativeRep(), rule.checked.NativeRep().Expr())
	p.assumeOldRules()
	return p.tryFields(ctx, p.atoms.fields())
}

// assumeOldRules takes the old rules that share a field with the goal, if new defaults cannot have changed their outcome.
func (p *proof) assumeOldRules() {
	wanted := p.atoms.fields()
	for _, entry := range p.old.XValidations {
		rule := p.node.scope(false).compile(entry.Rule, cel.BoolType)
		if !rule.compiles() || rule.usesOldSelf {
			continue
		}
		tree, own := rule.checked.NativeRep(), atoms{}
		own.formula(tree, tree.Expr())
		shares := slices.ContainsFunc(own.fields(), func(name string) bool { return slices.Contains(wanted, name) })
		if shares && !slices.ContainsFunc(own.fields(), p.defaultsDiffer) {
			p.premises = append(p.premises, p.atoms.formula(tree, tree.Expr()))
		}
	}
}

func (all atoms) fields() []string {
	names := map[string]bool{}
	for _, a := range all {
		for _, name := range a.reads {
			names[name] = true
		}
	}
	return sortedKeys(names)
}

func (p *proof) schemas(name string) (old, current *structural.Structural) {
	if name == wholeSelf {
		return p.old, p.node.schema
	}
	return child(p.old, name), child(p.node.schema, name)
}

func (p *proof) defaultsDiffer(name string) bool {
	defaults := func(s *structural.Structural) (all []any) {
		var collect func(*structural.Structural, path)
		collect = func(s *structural.Structural, at path) {
			if s == nil {
				return
			}
			if s.Default.Object != nil {
				all = append(all, at, s.Default.Object)
			}
			collect(s.Items, at.to(0))
			if s.AdditionalProperties != nil {
				collect(s.AdditionalProperties.Structural, at.to(1))
			}
			for _, key := range sortedKeys(s.Properties) {
				collect(child(s, key), at.to(key))
			}
		}
		collect(s, nil)
		return all
	}
	old, current := p.schemas(name)
	return !reflect.DeepEqual(defaults(old), defaults(current))
}

// states lists what the field can be in an old manifest, once the new edition has filled in its defaults.
func (p *proof) states(name string) []any {
	old, current := p.schemas(name)
	var states []any
	switch {
	case name != wholeSelf && (p.node.resource && isTypeOrMetadata(name) || old == nil && (!p.prunes || p.old.XPreserveUnknownFields)):
		return []any{absent{}, opaque{}}
	case old == nil:
	case old.Type == "boolean":
		states = []any{true, false}
	case old.ValueValidation != nil && len(old.ValueValidation.Enum) > 0 && old.Type != "object" && old.Type != "array":
		for _, value := range old.ValueValidation.Enum {
			states = append(states, value.Object)
		}
	default:
		states = []any{opaque{}}
	}
	if name == wholeSelf {
		return states
	}

	required := old != nil && old.Default.Object == nil && p.old.ValueValidation != nil && slices.Contains(p.old.ValueValidation.Required, name)
	if old != nil && old.Nullable {
		states = append(states, nil)
	}
	switch _, declared := p.node.schema.Properties[name]; {
	case required:
		return states
	case declared && current.Default.Object != nil:
		value := runtime.DeepCopyJSONValue(current.Default.Object)
		defaulting.Default(value, current)
		return append(states, value)
	default:
		return append(states, absent{})
	}
}

func (p *proof) tryFields(ctx context.Context, names []string) bool {
	if len(names) > 0 {
		return !slices.ContainsFunc(p.states(names[0]), func(state any) bool {
			p.fields[names[0]] = state
			return !p.tryFields(ctx, names[1:])
		})
	}
	var open []*atom
	for _, a := range p.atoms {
		var known bool
		if p.outcomes[a], known = p.decide(ctx, a); !known {
			open = append(open, a)
		}
	}
	return p.tryOutcomes(open)
}

func (p *proof) tryOutcomes(open []*atom) bool {
	if len(open) > 0 {
		return !slices.ContainsFunc([]truth{isFalse, isTrue, isError}, func(outcome truth) bool {
			p.outcomes[open[0]] = outcome
			return !p.tryOutcomes(open[1:])
		})
	}
	passes := func(f *formula) bool { return f.truth(func(a *atom) truth { return p.outcomes[a] }) == isTrue }
	p.cases++
	return p.cases <= mostCases && (passes(p.goal) || slices.ContainsFunc(p.premises, func(f *formula) bool { return !passes(f) }))
}

// decide gives the outcome of an atom, if the case settles it.
func (p *proof) decide(ctx context.Context, a *atom) (outcome truth, known bool) {
	fields, unknown := map[string]any{}, false
	for _, name := range a.reads {
		switch state := p.fields[name].(type) {
		case absent:
		case opaque:
			unknown = true
		default:
			fields[name] = state
		}
	}
	switch {
	case unknown && (a.tests != "" || a.reflexive):
		return isTrue, true
	case unknown:
		return isError, false
	}

	if p.compiled[a] == nil {
		p.compiled[a] = p.node.scope(false).compile(a.text, cel.BoolType)
	}
	if !p.compiled[a].compiles() {
		return isError, false
	}
	var value any = fields
	if whole, reads := fields[wholeSelf]; reads {
		value = whole
	}
	self := schemacel.UnstructuredToVal(value, p.node.schema)
	result, failure := (&ruleRun{}).evaluate(ctx, p.compiled[a], map[string]any{schemacel.ScopedVarName: self})
	if failure.Cause != "" {
		return isError, true
	}
	return truthOf(result == types.True), true
}
