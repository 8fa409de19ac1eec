package schema

import (
	"context"

	"github.com/open-policy-agent/opa/v1/ast"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// ownFacts is what a server would find in the rules and defaults of a CRD.
type ownFacts struct {
	Features  []ruleFeatures `json:"cel_features,omitempty"`
	Errors    []compileError `json:"cel_errors,omitempty"`
	OldSelf   []oldSelfUse   `json:"cel_old_self,omitempty"`
	Costs     []excessCost   `json:"cel_costs,omitempty"`
	TotalCost []excessTotal  `json:"cel_total_costs,omitempty"`

	DefaultFaults   []fault         `json:"default_faults,omitempty"`
	DefaultPruned   []prunedField   `json:"default_pruned,omitempty"`
	DefaultEmbedded []embeddedFault `json:"default_embedded,omitempty"`
	DefaultRules    []ruleFailure   `json:"default_rule_failures,omitempty"`
}

// OwnFacts gives the facts about the CRD's own rules and defaults on the target. Keys without content are absent.
// Targets of one dialect share the result, so it must not be changed.
func (d *Definition) OwnFacts(ctx context.Context, t *target.Target) ast.Object {
	dialect := dialectOf(t)
	if d.legacy || !dialect.layout.defaults {
		return ast.NewObject() // the server refuses defaults there, and knows no rules
	}
	// The result is kept for other callers, so the end of this one's context must not cut it short.
	ctx = context.WithoutCancel(ctx)
	return d.own.get(dialect, func() ast.Object {
		return gather("crd_failure", func() *ownFacts {
			all := &ownFacts{}
			for i, v := range d.versions {
				if v.schema != nil {
					v.schema.examine(ctx, dialect, path{"spec", "versions", i, "schema", "openAPIV3Schema"}, all)
				}
			}
			return all
		})
	})
}

// examine adds the facts about the schema, which stands at the path.
func (s *schema) examine(ctx context.Context, d dialect, at path, all *ownFacts) {
	var rules *ruleNode
	if d.cel.enabled && mentions(s.source, validationsKeyword) {
		rules = s.rules()
	}
	if rules == nil && !mentions(s.source, "default") {
		return
	}

	before := *all
	examineRules(rules, d.cel, at, all)
	examineDefaults(ctx, s.whole(), rules, d, at, all)

	// The server looks at neither unless the schema is structural, and a missing type would show up here
	// again as an undefined field. The test is costly, so it comes last.
	if all.faults() > before.faults() && len(structural.ValidateStructural(nil, s.whole())) > 0 {
		before.Features = all.Features
		*all = before
	}
}

func (f *ownFacts) faults() int {
	return len(f.Errors) + len(f.OldSelf) + len(f.Costs) + len(f.TotalCost) +
		len(f.DefaultFaults) + len(f.DefaultPruned) + len(f.DefaultEmbedded) + len(f.DefaultRules)
}

// mentions says whether the key occurs at any depth. It spares most CRDs the conversion of their schemas.
func mentions(object ast.Object, key ast.String) bool {
	return object.Until(func(k, v *ast.Term) bool {
		below, nested := v.Value.(ast.Object)
		return key.Equal(k.Value) || nested && mentions(below, key)
	})
}
