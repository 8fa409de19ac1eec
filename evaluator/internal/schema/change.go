package schema

import (
	"context"
	"reflect"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// changeFacts is what the rules cannot work out about a new edition of a CRD.
type changeFacts struct {
	Patterns []patternChange `json:"pattern_changes,omitempty"`
	Rules    []ruleChange    `json:"rule_changes,omitempty"`

	// The server does not hold an update to these two demands if the stored CRD fails them.
	OldNotStructural    bool `json:"old_not_structural,omitempty"`
	OldUnprunedDefaults bool `json:"old_unpruned_defaults,omitempty"`
}

// ruleChange is a validation rule that the old edition did not have in its place.
type ruleChange struct {
	Path path `json:"path"`
	// Holds says that every object of the old edition is proved to pass it, as long as the object is not changed.
	Holds bool `json:"holds"`
	// Transition says that it reads oldSelf, and Immutable that it does nothing but compare that with self.
	Transition bool `json:"transition,omitempty"`
	Immutable  bool `json:"immutable,omitempty"`
}

// ChangeFacts gives the facts about replacing the old edition by this one, which go beside OwnFacts. Keys without content are absent.
func (d *Definition) ChangeFacts(ctx context.Context, old *Definition, t *target.Target) ast.Object {
	return gather("crd_failure", func() *changeFacts {
		c := &comparison{dialect: dialectOf(t), compared: map[[2]string]bool{}}
		before := old.versionsIn(c.dialect.layout)
		for _, v := range before {
			if v.schema != nil {
				c.examineOld(v.schema, old.prunes)
			}
		}
		for i, v := range d.versionsIn(c.dialect.layout) {
			j := slices.IndexFunc(before, func(earlier version) bool { return earlier.name == v.name })
			if j < 0 || v.schema == nil || before[j].schema == nil || v.schema.source.Compare(before[j].schema.source) == 0 {
				continue
			}
			c.root, c.prunes = path{"spec", "versions", i, "schema", "openAPIV3Schema"}, old.prunes
			var rules *ruleNode
			if c.dialect.cel.enabled && !d.legacy {
				rules = v.schema.rules()
			}
			c.compare(ctx, before[j].schema.whole(), v.schema.whole(), rules)
		}
		return &c.facts
	})
}

// comparison lays two editions of a schema over each other.
type comparison struct {
	dialect  dialect
	root     path
	prunes   bool // the old edition
	compared map[[2]string]bool
	facts    changeFacts
}

func (c *comparison) examineOld(s *schema, prunes bool) {
	if !prunes && len(structural.ValidateStructural(nil, s.whole())) > 0 {
		c.facts.OldNotStructural = true
	} else if mentions(s.source, "default") {
		(&structural.Visitor{Structural: func(node *structural.Structural) bool {
			if _, nested := node.Default.Object.(map[string]any); nested || node.Type == "array" && node.Default.Object != nil {
				pruned := node.DeepCopy()
				if defaulting.PruneDefaults(pruned) == nil && !reflect.DeepEqual(node.Default, pruned.Default) {
					c.facts.OldUnprunedDefaults = true
				}
			}
			return false
		}}).Visit(s.whole())
	}
}

func (c *comparison) compare(ctx context.Context, old, current *structural.Structural, rules *ruleNode) {
	if old == nil || current == nil {
		return
	}
	if pair := [2]string{patternOf(old), patternOf(current)}; pair[1] != "" && pair[0] != pair[1] && !c.compared[pair] {
		c.compared[pair] = true
		c.facts.Patterns = append(c.facts.Patterns, comparePatterns(pair[0], pair[1]))
	}
	if rules != nil && len(current.XValidations) > 0 && typed(current) {
		c.compareRules(ctx, old, rules)
	}

	c.compare(ctx, old.Items, current.Items, rules.below(0))
	for _, name := range sortedKeys(current.Properties) {
		c.compare(ctx, child(old, name), child(current, name), rules.below(name))
	}
	if old.AdditionalProperties != nil && current.AdditionalProperties != nil {
		var values *ruleNode
		if rules != nil {
			values = rules.values
		}
		c.compare(ctx, old.AdditionalProperties.Structural, current.AdditionalProperties.Structural, values)
	}
}

func patternOf(s *structural.Structural) string {
	if s.ValueValidation == nil {
		return ""
	}
	return s.ValueValidation.Pattern
}

func (c *comparison) compareRules(ctx context.Context, old *structural.Structural, n *ruleNode) {
	for i, entry := range n.schema.XValidations {
		if slices.ContainsFunc(old.XValidations, func(kept apiextensionsv1.ValidationRule) bool { return kept.Rule == entry.Rule }) {
			continue
		}
		rule := n.rule(i, c.dialect.cel)
		if !rule.condition.compiles() || rule.optionalOldSelf {
			continue
		}
		c.facts.Rules = append(c.facts.Rules, ruleChange{
			Path:       n.path(c.root).to(validationsKeyword, i, "rule"),
			Holds:      proveRule(ctx, n, old, c.prunes, rule.condition),
			Transition: rule.condition.usesOldSelf,
			Immutable:  freezes(rule.condition),
		})
	}
}
