package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

// triggers picks the rules that can find something in a document. Rules are indexes into the catalog.
type triggers struct {
	always []int
	// named holds the rules under "api.removed", "kind.Job", "fault.unknown", "facts.cel" or "core.Probe".
	named map[trigger][]int
	// fields holds, by family, the rules that wait for one of its fields.
	fields map[string][]fieldTrigger
}

// trigger is a name cut at its first dot, which spares joining the halves for each document.
type trigger struct{ sort, name string }

type fieldTrigger struct {
	key *ast.Term
	// pattern, if set, must match the field's value or one of its keys.
	pattern *regexp.Regexp
	rule    int
}

func (f fieldTrigger) fires(structure ast.Object) bool {
	field := structure.Get(f.key)
	if field == nil || f.pattern == nil {
		return field != nil
	}
	switch value := field.Value.(type) {
	case ast.String:
		return f.pattern.MatchString(string(value))
	case ast.Object:
		return value.Until(func(key, _ *ast.Term) bool { return f.pattern.MatchString(text(key)) })
	default:
		return f.pattern.MatchString(value.String())
	}
}

func newTriggers(rules []*Rule) (triggers, error) {
	t := triggers{named: map[trigger][]int{}, fields: map[string][]fieldTrigger{}}
	for i, rule := range rules {
		if len(rule.Triggers) == 0 {
			t.always = append(t.always, i)
		}
		for _, written := range rule.Triggers {
			name, expression, hasPattern := strings.Cut(written, "~")
			var pattern *regexp.Regexp
			if hasPattern {
				var err error
				if pattern, err = regexp.Compile(expression); err != nil {
					return t, fmt.Errorf("rule %s: trigger %s: %w", rule.ID, written, err)
				}
			}
			sort, rest, _ := strings.Cut(name, ".")
			if typeName, field, hasField := strings.Cut(rest, "."); hasField {
				family := sort + "." + typeName
				t.fields[family] = append(t.fields[family], fieldTrigger{ast.StringTerm(field), pattern, i})
			} else {
				t.named[trigger{sort, rest}] = append(t.named[trigger{sort, rest}], i)
			}
		}
	}
	return t, nil
}

func (t triggers) forFacts(facts ast.Object) []int {
	var rules []int
	for _, key := range facts.Keys() {
		rules = append(rules, t.named[trigger{"facts", text(key)}]...)
	}
	return rules
}

func (t triggers) forObject(document *manifest.Document, api *target.API, visited *visit.Result) []int {
	rules := append(make([]int, 0, 32), t.always...)
	fire := func(sort, name string) { rules = append(rules, t.named[trigger{sort, name}]...) }

	fire("kind", document.Text("kind"))
	if document.Text("metadata", "name") == "" {
		fire("object", "unnamed")
	}
	if api == nil {
		fire("api", "unlisted")
	} else {
		fire("api", string(api.State))
		if api.State == target.Served && api.Deprecated != "" {
			fire("api", "deprecated")
		}
	}
	for _, fault := range visited.Faults {
		fire("fault", fault.Cause)
	}
	for _, node := range visited.Nodes {
		group, name, _ := strings.Cut(node.Family, ".")
		fire(group, name)
		for _, field := range t.fields[node.Family] {
			if field.fires(node.Value) {
				rules = append(rules, field.rule)
			}
		}
	}
	return rules
}

func distinct(rules []int) []int {
	slices.Sort(rules)
	return slices.Compact(rules)
}
