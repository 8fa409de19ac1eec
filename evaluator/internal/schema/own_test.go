package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"
)

func TestFaultsOfRulesAndDefaults(t *testing.T) {
	const rule = `x, x-kubernetes-validations, 0, rule`
	for _, c := range []struct{ name, on, schema, want string }{
		{"rules are off", "1.24", `{type: integer, ` + rules("self >") + `}`, ``},
		{
			"syntax", "1.25", `{type: integer, ` + rules("self = 1") + `}`,
			`cel_errors: [{path: [` + rule + `], cause: syntax, detail: "token recognition error at: '= '", near: = 1}]`,
		},
		{
			"an undeclared field", "1.34", `{type: object, properties: {size: {type: integer}}, ` + rules("self.sizes > 1") + `}`,
			`cel_errors: [{path: [` + rule + `], cause: check, detail: "undefined field 'sizes'", near: .sizes > 1, field: sizes, declared: [size]}]`,
		},
		{"no boolean", "1.34", `{type: integer, ` + rules("self + 1") + `}`, `cel_errors: [{path: [` + rule + `], cause: result, detail: int}]`},
		{
			"a constant", "1.34", `{type: integer, ` + rules("self == int('a')") + `}`,
			`cel_errors: [{path: [` + rule + `], cause: constant, detail: "type conversion error from 'string' to 'int'"}]`,
		},
		{
			"types that double", "1.34", `{type: integer, ` + rules("[1]"+strings.Repeat(".map(a, {a: a})", 40)+" == []") + `}`,
			`cel_errors: [{path: [` + rule + `], cause: intricate}]`,
		},
		{
			"no type", "1.34", `{x-kubernetes-preserve-unknown-fields: true, ` + rules("true") + `}`,
			`cel_errors: [{path: [x, x-kubernetes-validations], cause: untyped}]`,
		},
		{"a schema that is not structural comes first", "1.34", `{type: object, properties: {a: {}}, ` + rules("self.a") + `}`, ``},
		{"a message expression is dropped", "1.26", `{type: integer, x-kubernetes-validations: [{rule: "true", messageExpression: self}]}`, ``},
		{
			"a message expression", "1.27", `{type: integer, x-kubernetes-validations: [{rule: "true", messageExpression: self}]}`,
			`cel_errors: [{path: [x, x-kubernetes-validations, 0, messageExpression], cause: result, detail: int}]`,
		},

		{
			"oldSelf in a list", "1.34", `{type: array, maxItems: 1, items: {type: integer, ` + rules("self == oldSelf") + `}}`,
			`cel_old_self: [{path: [x, items, x-kubernetes-validations, 0, rule], list: [x]}]`,
		},
		{
			"optionalOldSelf is unused", "1.30", `{type: integer, x-kubernetes-validations: [{rule: "true", optionalOldSelf: false}]}`,
			`cel_old_self: [{path: [x, x-kubernetes-validations, 0, optionalOldSelf]}]`,
		},
		{
			"optionalOldSelf is dropped", "1.29", `{type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}`,
			`cel_features: [{path: [` + rule + `], uses: [optionalOldSelf]}]`,
		},
		{
			"features", "1.34", `{type: object, properties: {namespace: {type: string, maxLength: 9}, r: {type: number}}, ` +
				rules("isCIDR(self.__namespace__) && has(self.namespace) && self.?r.hasValue() && self.r < 1 && [1].all(i, v, true)") + `}`,
			`cel_features: [{path: [` + rule + `], uses: [all/3, has/1, hasValue, isCIDR, mixed comparison, optional syntax, reserved word]}]`,
		},

		{
			"a default of another type", "1.16", `{type: string, default: false}`,
			`default_faults: [{path: [x, default], keyword: type, expected: [string], found: boolean}]`,
		},
		{"a required child with a default", "1.19", `{type: object, default: {}, required: [a], properties: {a: {type: integer, default: 1}}}`, ``},
		{
			"a required child", "1.20", `{type: object, default: {}, required: [a], properties: {a: {type: integer, default: 1}}}`,
			`default_faults: [{path: [x, default, a], keyword: required}]`,
		},
		{"the default of a map's values", "1.34", `{type: object, additionalProperties: {type: string, default: 1}}`, ``},
		{"a default that is pruned", "1.34", `{type: object, default: {a: 1}}`, `default_pruned: [{path: [x, default, a], declared: []}]`},
		{"a default with a field called kind", "1.34", `{type: object, default: {kind: a}}`, `default_pruned: [{path: [x, default, kind], declared: []}]`},
		{
			"a default in embedded metadata", "1.34", `{type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: ""}}}`,
			`default_embedded: [{path: [x, properties, kind, default], detail: must not be empty}]`,
		},
		{
			"a default is its own old value", "1.25", `{type: integer, default: 1, ` + rules("self > oldSelf") + `}`,
			`default_rule_failures: [{path: [x, default], cause: "false", rule: self > oldSelf, transition: true, values: [1, 1]}]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, withField(t, c.on, c.schema).OwnFacts(t.Context(), release(c.on)), c.want)
		})
	}
}

func TestTheFirstReleaseThatAffordsARule(t *testing.T) {
	const costly = `matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*(/[a-z0-9]([-a-z0-9]*[a-z0-9])?)*(/[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')`
	for _, c := range []struct{ before, from, schema string }{
		{"1.27.5", "1.27.6", `{type: string, maxLength: 9, ` + rules("self.trim()."+costly) + `}`},
		{"1.28", "1.29", `{type: string, enum: [a], ` + rules("self."+costly) + `}`},
		{"1.29", "1.30", `{type: array, maxItems: 9, items: {type: integer}, ` + rules("self.filter(i, i > 0).all(i, i < 9)") + `}`},
		{"1.31", "1.32", `{type: string, maxLength: 9, ` + rules("ip(self) == ip(oldSelf)") + `}`},
		{"1.31", "1.32", `{type: string, maxLength: 9, ` + rules("url(self) == url(oldSelf)") + `}`},
		{"1.32", "1.33", `{type: object, properties: {a: {type: integer}}, ` + rules("self.?a == oldSelf.?a") + `}`},
		{"1.32", "1.33", `{type: string, maxLength: 9, ` + rules("dyn(self).matches('a')") + `}`},
		{"1.33", "1.34", `{x-kubernetes-int-or-string: true, maxLength: 9, ` + rules("self."+costly) + `}`},
		{"1.36", "1.37", `{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, ` + rules("self.metadata.name."+costly) + `}`},
	} {
		crd := withField(t, c.from, c.schema)
		if only(crd.OwnFacts(t.Context(), release(c.before)), "cel_costs").Len() == 0 {
			t.Errorf("%s affords %s", c.before, c.schema)
		}
		expect(t, only(crd.OwnFacts(t.Context(), release(c.from)), "cel_costs"), ``)
	}
}

func TestACostNamesTheSizesToBlame(t *testing.T) {
	const each = "self.hosts.all(h, h.matches('^[a-z]+$')) && self.name != 'a'"
	object := func(hosts, rule string) string {
		return `{type: object, properties: {name: {type: string}, hosts: ` + hosts + `}, ` + rules(rule) + `}`
	}
	for _, c := range []struct{ name, schema, want string }{
		{
			"unbounded", object(`{type: array, items: {type: string}}`, each),
			`{path: [x, properties, hosts], keyword: maxItems}, {path: [x, properties, hosts, items], keyword: maxLength}`,
		},
		{"half bounded", object(`{type: array, maxItems: 100, items: {type: string}}`, each), `{path: [x, properties, hosts, items], keyword: maxLength}`},
		{
			"bounded too loosely", object(`{type: array, maxItems: 9000000, items: {type: string, maxLength: 1}}`, each),
			`{path: [x, properties, hosts], keyword: maxItems, limit: 9000000}`,
		},
		{
			"a list around the rule", `{type: array, items: {type: string, maxLength: 999, ` + rules("self.matches('^[a-z]+$')") + `}}`,
			`{path: [x], keyword: maxItems}`,
		},
		{"a value of unknown size", `{type: integer, ` + rules("string(self) + 'a' == 'b'") + `}`, ``},
	} {
		t.Run(c.name, func(t *testing.T) {
			costs := itemsAt(withField(t, "1.34", c.schema).OwnFacts(t.Context(), release("1.34")), "cel_costs")
			if len(costs) != 1 {
				t.Fatalf("got the costs %v, want one", costs)
			}
			expect(t, only(objectAt(costs[0]), "sizes"), "sizes: ["+c.want+"]")
		})
	}
}

func TestEachVersionWithASharedSchemaHasItsFacts(t *testing.T) {
	const schema = `schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: 1}}}}`
	crd := withSpec(t, crdV1, "versions: [{name: v1, "+schema+"}, {name: v2, "+schema+"}]")
	if crd.versions[0].schema != crd.versions[1].schema {
		t.Error("identical schemas are compiled twice")
	}
	facts := crd.OwnFacts(t.Context(), release("1.34"))
	if faults := itemsAt(facts, "default_faults"); len(faults) != 2 || itemsAt(faults[1], "path")[2].String() != "1" {
		t.Errorf("got %v, want a fault in each version", facts)
	}
}

func TestAWrongShapeIsNoFailure(t *testing.T) {
	keywords := strings.Fields(`type format pattern required enum default properties additionalProperties items allOf not maximum maxLength
		multipleOf x-kubernetes-validations x-kubernetes-list-type x-kubernetes-list-map-keys x-kubernetes-embedded-resource`)
	for _, keyword := range keywords {
		for _, value := range []string{`null`, `true`, `-1`, `map`, `[]`, `[null, 1]`, `{a: null}`, `[{rule: "self[0] == 1"}]`} {
			for _, schemaType := range []string{"array", "object"} {
				crd := withField(t, "1.34", fmt.Sprintf(`{type: %s, default: [], %s, %s: %s}`, schemaType, rules("size(self) > 0"), keyword, value))
				expect(t, only(crd.OwnFacts(t.Context(), release("1.34")), "crd_failure"), ``)
				for _, resource := range []string{`x: [{a: 1}, {a: 1}, null]`, `x: {a: [1]}`} {
					expect(t, only(crd.ResourceFacts(t.Context(), pool(t, resource), release("1.34")), "resource_failure"), ``)
				}
			}
		}
	}
}

// The libraries know which release ships each function. One that a rule can begin with must be dated a release later.
func TestTheTableOfFeaturesAgreesWithTheLibraries(t *testing.T) {
	newest := release("latest")
	var table map[string]struct{ Uses []string }
	if err := json.Unmarshal(newest.Tables["cel_features"], &table); err != nil {
		t.Fatal(err)
	}
	since := map[string]string{}
	for behaviour, entry := range table {
		for _, name := range entry.Uses {
			since[name] = newest.Spans[behaviour].Since
		}
	}

	earlier := entryPoints(24)
	for minor := 25; minor < newest.Minor; minor++ {
		shipped := entryPoints(minor)
		for _, name := range shipped {
			// What came with a newer cel-go is in every environment of the linked one.
			newerCEL := slices.Contains(table["cel_optional_lists"].Uses, name)
			if want := fmt.Sprintf("1.%d", minor+1); !slices.Contains(earlier, name) && !newerCEL && since[name] != want {
				t.Errorf("%s is dated %q, want %s", name, since[name], want)
			}
		}
		earlier = shipped
	}
	for _, name := range entryPoints(newest.Minor) {
		if _, listed := since[name]; !listed && !slices.Contains(earlier, name) {
			t.Errorf("%s is not listed", name)
		}
	}
}

// entryPoints names the macros of a release, and the functions that take values which a schema can give.
func entryPoints(minor int) []string {
	env := environment.MustBaseEnvSet(utilversion.MajorMinor(1, uint(minor))).NewExpressionsEnv()
	var names []string
	for _, macro := range env.Macros() {
		names = append(names, fmt.Sprintf("%s/%d", macro.Function(), macro.ArgCount()))
	}
	for name, function := range env.Functions() {
		for _, overload := range function.OverloadDecls() {
			if arguments := fmt.Sprint(overload.ArgTypes()); !strings.ContainsAny(name, "_@") && !ownType(arguments) {
				names = append(names, name)
			}
		}
	}
	return names
}

func ownType(arguments string) bool {
	return strings.Contains(arguments, "kubernetes.") || strings.Contains(arguments, "net.")
}

func BenchmarkOwnFacts(b *testing.B) {
	properties := make([]string, 100)
	for i := range properties {
		properties[i] = fmt.Sprintf(`p%d: {type: object, default: {size: 1}, properties: {size: {type: integer}}, %s}`, i, rules(fmt.Sprint("self.size <= 1 + ", i)))
	}
	document := withField(b, "1.34", "{type: object, properties: {"+strings.Join(properties, ", ")+"}}").Document
	var facts ast.Object
	for b.Loop() {
		facts = NewDefinition(document).OwnFacts(b.Context(), release("1.34"))
	}
	if facts.Len() > 0 {
		b.Fatal(facts)
	}
}
