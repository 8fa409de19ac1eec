package engine

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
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
	key  *ast.Term
	test func(ast.Value) bool
	rule int
}

// splitTest cuts "~REGEXP" or ">BYTES" off a trigger, and gives the test that it stands for.
func splitTest(written string) (name string, test func(ast.Value) bool, err error) {
	at := strings.IndexAny(written, "~>")
	switch {
	case at < 0:
		return written, func(ast.Value) bool { return true }, nil
	case written[at] == '>':
		limit, err := strconv.Atoi(written[at+1:])
		return written[:at], func(value ast.Value) bool { return textSize(value) > limit }, err
	}
	pattern := written[at+1:]
	_, err = syntax.Parse(pattern, syntax.Perl)
	return written[:at], func(value ast.Value) bool { return matches(pattern, value) }, err
}

// matches tries a string, the keys of a map, or any other value as Rego writes it.
func matches(pattern string, value ast.Value) bool {
	switch value := value.(type) {
	case ast.String:
		return visit.Matches(pattern, string(value))
	case ast.Object:
		return value.Until(func(key, _ *ast.Term) bool { return visit.Matches(pattern, text(key)) })
	default:
		return visit.Matches(pattern, value.String())
	}
}

// textSize adds up the bytes of the keys and strings in a value.
func textSize(value ast.Value) (size int) {
	switch value := value.(type) {
	case ast.String:
		size = len(value)
	case ast.Object:
		value.Foreach(func(key, child *ast.Term) { size += textSize(key.Value) + textSize(child.Value) })
	case *ast.Array:
		value.Foreach(func(child *ast.Term) { size += textSize(child.Value) })
	}
	return size
}

func newTriggers(rules []*Rule) (triggers, error) {
	t := triggers{named: map[trigger][]int{}, fields: map[string][]fieldTrigger{}}
	for i, rule := range rules {
		if len(rule.Triggers) == 0 {
			t.always = append(t.always, i)
		}
		for _, written := range rule.Triggers {
			name, test, err := splitTest(written)
			if err != nil {
				return t, fmt.Errorf("rule %s: trigger %s: %w", rule.ID, written, err)
			}
			sort, rest, _ := strings.Cut(name, ".")
			if typeName, field, hasField := strings.Cut(rest, "."); hasField {
				family := sort + "." + typeName
				t.fields[family] = append(t.fields[family], fieldTrigger{ast.StringTerm(field), test, i})
			} else {
				t.named[trigger{sort, rest}] = append(t.named[trigger{sort, rest}], i)
			}
		}
	}
	return t, nil
}

func (t triggers) forFacts(facts ast.Object) []int {
	if facts.Len() == 0 {
		return nil
	}
	var rules []int
	for _, key := range facts.Keys() {
		rules = append(rules, t.named[trigger{"facts", text(key)}]...)
	}
	return rules
}

func (t triggers) forSchemas(schemas *visit.Schemas) (rules []int) {
	if schemas != nil {
		for _, keyword := range schemas.Keywords {
			rules = append(rules, t.named[trigger{"schema", keyword}]...)
		}
	}
	return rules
}

func (t triggers) forAPI(api *target.API) []int {
	switch {
	case api == nil:
		return t.named[trigger{"api", "unlisted"}]
	case api.State == target.Served && api.Deprecated != "":
		return slices.Concat(t.named[trigger{"api", string(api.State)}], t.named[trigger{"api", "deprecated"}])
	}
	return t.named[trigger{"api", string(api.State)}]
}

func (t triggers) forObject(document *manifest.Document, visited *visit.Result) []int {
	rules := append(make([]int, 0, 32), t.always...)
	fire := func(sort, name string) { rules = append(rules, t.named[trigger{sort, name}]...) }

	fire("kind", document.Text("kind"))
	if document.Text("metadata", "name") == "" {
		fire("object", "unnamed")
	}
	for _, fault := range visited.Faults {
		fire("fault", fault.Cause)
	}
	for _, node := range visited.Nodes {
		group, name, _ := strings.Cut(node.Family, ".")
		fire(group, name)
		for _, field := range t.fields[node.Family] {
			if value := node.Value.Get(field.key); value != nil && field.test(value.Value) {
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
