package engine

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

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
	key  *ast.Term
	rule int
}

func newTriggers(rules []*Rule) triggers {
	t := triggers{named: map[trigger][]int{}, fields: map[string][]fieldTrigger{}}
	for i, rule := range rules {
		if len(rule.Triggers) == 0 {
			t.always = append(t.always, i)
		}
		for _, name := range rule.Triggers {
			sort, rest, _ := strings.Cut(name, ".")
			if typeName, field, hasField := strings.Cut(rest, "."); hasField {
				family := sort + "." + typeName
				t.fields[family] = append(t.fields[family], fieldTrigger{ast.StringTerm(field), i})
			} else {
				t.named[trigger{sort, rest}] = append(t.named[trigger{sort, rest}], i)
			}
		}
	}
	return t
}

func (t triggers) forFacts(facts ast.Object) []int {
	var rules []int
	for _, key := range facts.Keys() {
		rules = append(rules, t.named[trigger{"facts", text(key)}]...)
	}
	return rules
}

func (t triggers) forObject(kind string, api *target.API, visited *visit.Result) []int {
	rules := append(make([]int, 0, 32), t.always...)
	fire := func(sort, name string) { rules = append(rules, t.named[trigger{sort, name}]...) }

	fire("kind", kind)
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
			if node.Value.Get(field.key) != nil {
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
