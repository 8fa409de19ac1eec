package schema

import (
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func TestWhatEachReleaseMakesOfAValue(t *testing.T) {
	const (
		named  = `{type: object, required: [a], properties: {a: {type: string}}}`
		set    = `{type: array, items: {type: string}, x-kubernetes-list-type: set}`
		either = `{x-kubernetes-int-or-string: true}`
	)
	for _, c := range []struct{ name, on, schema, value, want string }{
		{"valid", "1.34", named, `{a: b}`, ``},
		{
			"a wrong type hides the rest", "1.34", `{type: string, enum: [a]}`, `7`,
			`schema_faults: [{path: [x], keyword: type, expected: [string], found: integer}]`,
		},
		{
			"length counts characters", "1.34", `{type: string, maxLength: 2}`, `äöü`,
			`schema_faults: [{path: [x], keyword: maxLength, expected: 2, found: 3}]`,
		},
		{
			"a key with dots", "1.34", `{type: object, additionalProperties: {type: integer, minimum: 0, exclusiveMinimum: true}}`, `{a.io/b: 0}`,
			`schema_faults: [{path: [x, a.io/b], keyword: exclusiveMinimum, expected: 0, found: 0}]`,
		},
		{
			"alternatives", "1.34", `{type: object, properties: {a: {type: string}}, oneOf: [{required: [a]}]}`, `{}`,
			`schema_faults: [{path: [x], keyword: oneOf, found: 0, alternatives: [{path: [x, a], keyword: required}]}]`,
		},
		{
			"a pattern that does not compile", "1.15", `{type: string, pattern: "a("}`, `a`,
			"schema_faults: [{path: [x], keyword: schema, detail: 'error parsing regexp: missing closing ): `a(`'}]",
		},

		{"a null is refused", "1.19", named, `{a: null}`, `schema_faults: [{path: [x, a], keyword: type, expected: [string], found: "null"}]`},
		{"a null is removed", "1.20", named, `{a: null}`, `schema_faults: [{path: [x, a], keyword: required}]`},
		{
			"a null takes no default", "1.19", `{type: integer, default: 1}`, `null`,
			`schema_faults: [{path: [x], keyword: type, expected: [integer], found: "null"}]`,
		},
		{"a null takes the default", "1.20", `{type: integer, default: 1}`, `null`, ``},
		{
			"nullable is unknown", "1.13", `{type: string, nullable: true}`, `null`,
			`schema_faults: [{path: [x], keyword: type, expected: [string], found: "null"}]`,
		},
		{"nullable", "1.14", `{type: string, nullable: true}`, `null`, ``},

		{"int-or-string is unknown", "1.14", either, `true`, ``},
		{"int-or-string", "1.15", either, `true`, `schema_faults: [{path: [x], keyword: type, expected: [integer, string], found: boolean}]`},
		{"a set is not checked", "1.17", set, `[a, b, a]`, `server_side_faults: [{path: [x, 2], cause: duplicate}]`},
		{"a set", "1.18", set, `[a, b, a]`, `duplicates: [{path: [x, 2]}]`},
		{
			"keys repeat after defaulting", "1.34",
			`{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, properties: {k: {type: integer, default: 1}}}}`,
			`[{k: 1}, {}]`, `duplicates: [{path: [x, 1], keys: {k: 1}}]`,
		},

		{"a format is held back", "1.34", `{type: string, format: k8s-short-name}`, `A`, ``},
		{"a format", "1.35", `{type: string, format: k8s-short-name}`, `A`, `schema_faults: [{path: [x], keyword: format, expected: k8s-short-name}]`},
		{
			"any format lets a list pass", "1.16", `{type: string, format: colour}`, `[a]`,
			`server_side_faults: [{path: [x], cause: type, expected: string}]`,
		},
		{
			"an unknown format is removed", "1.17", `{type: string, format: colour}`, `[a]`,
			`schema_faults: [{path: [x], keyword: type, expected: [string], found: array}]`,
		},
		{"a display name", "1.15", `{type: string, format: email}`, `A <a@example.com>`, `schema_faults: [{path: [x], keyword: format, expected: email}]`},
		{"int32 is no limit", "1.35", `{type: integer, format: int32, maximum: 4000000000.5}`, `3000000000`, ``},
		{"int32", "1.36", `{type: integer, format: int32}`, `3000000000`, `schema_faults: [{path: [x], keyword: range, expected: int32, found: 3000000000}]`},
		{
			"a bound beyond int32", "1.36", `{type: integer, format: int32, maximum: 4000000000}`, `1`,
			`schema_faults: [{path: [x], keyword: schema, detail: Maximum boundary value must be of type integer with format int32}]`,
		},

		{"no integer matches an enum", "1.9", `{type: integer, enum: [1]}`, `1`, `schema_faults: [{path: [x], keyword: enum, expected: [1], found: 1}]`},
		{"an integer matches an enum", "1.10", `{type: integer, enum: [1]}`, `1`, ``},
		{"a factor is a float", "1.12", `{type: number, multipleOf: 1.5}`, `4`, `schema_faults: [{path: [x], keyword: multipleOf, expected: 1.5, found: 4}]`},
		{"a factor is cut to an integer", "1.13", `{type: number, multipleOf: 1.5}`, `4`, ``},
		{"data taken for a schema", "1.14", `{type: object}`, `{items: []}`, `schema_faults: [{path: [x, items], keyword: itemsNeedArray}]`},

		{"nothing is pruned", "1.14", named, `{a: b, c: d}`, ``},
		{"pruned", "1.15", named, `{a: b, c.d: e}`, `pruned: [{path: [x, c.d], declared: [a]}]`},
		{
			"indented too little", "1.34", `{type: object, properties: {inner: ` + named + `}}`, `{a: b}`,
			`pruned: [{path: [x, a], declared: [inner], home: [x, inner], unmergeable: true}]`,
		},
		{
			"an embedded resource", "1.34", `{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}`,
			`{apiVersion: v1, metadata: {name: a/b}}`,
			`embedded_faults: [{path: [x, kind], missing: true}, {path: [x, metadata, name], detail: "may not contain '/'"}]`,
		},
		{
			"embedded metadata is pruned", "1.34", `{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}`,
			`{apiVersion: v1, kind: Pod, metadata: {a.io/b: c}}`, `pruned: [{path: [x, metadata, a.io/b], declared: [], metadata: true}]`,
		},

		{"rules are off", "1.24", `{type: integer, ` + rules("self > 1") + `}`, `1`, ``},
		{
			"a rule", "1.25", `{type: integer, ` + rules("self > 1", "self == oldSelf") + `}`, `1`,
			`rule_failures: [{path: [x], cause: "false", rule: self > 1}]`,
		},
		{
			"a rule reads an absent field", "1.34", `{type: object, properties: {a: {type: boolean}}, ` + rules("self.a") + `}`, `{}`,
			`rule_failures: [{path: [x], cause: error, rule: self.a, detail: "no such key: a"}]`,
		},
		{
			"a rule's message and field", "1.34", `{type: object, properties: {a.b: {type: string}}, x-kubernetes-validations: [
			{rule: "false", message: plain, messageExpression: "'not ' + self.a__dot__b", fieldPath: "['a.b']"}]}`, `{a.b: c}`,
			`rule_failures: [{path: [x, a.b], cause: "false", rule: "false", message: not c}]`,
		},
		{
			"a rule without an old value", "1.30", `{type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}`, `1`,
			`rule_failures: [{path: [x], cause: "false", rule: oldSelf.hasValue()}]`,
		},
		{
			"no rule runs after a blocking fault", "1.34", `{type: string, maxLength: 1, ` + rules("false") + `}`, `ab`,
			`schema_faults: [{path: [x], keyword: maxLength, expected: 1, found: 2}]`,
		},
		{
			"no rule runs below a node without a type", "1.34",
			`{x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: integer, ` + rules("false") + `}}}`, `{a: 1}`, ``,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			crd := withField(t, c.on, strings.ReplaceAll(c.schema, "\n\t\t\t", ""))
			expect(t, crd.ResourceFacts(t.Context(), pool(t, "x: "+c.value), release(c.on)), c.want)
		})
	}
}

func TestVersions(t *testing.T) {
	crd := withSpec(t, crdV1beta1, `version: v0
versions:
- {name: v0, served: true, storage: true}
- {name: v1, served: true, deprecated: true, deprecationWarning: use v0}
- {name: v2, served: false}`)
	expect(t, crd.ResourceFacts(t.Context(), pool(t, ""), release("1.10")), `version_unserved: {name: v1, declared: false, others: [v0]}`)
	expect(t, crd.ResourceFacts(t.Context(), pool(t, ""), release("1.18")), ``)
	expect(t, crd.ResourceFacts(t.Context(), pool(t, ""), release("1.19")),
		`version_deprecated: {name: v1, declared: true, warning: use v0, others: [v0]}`)
	expect(t, crd.ResourceFacts(t.Context(), parse(t, "{apiVersion: example.com/v2, kind: Pool}"), release("1.19")),
		`version_unserved: {name: v2, declared: true, others: [v0, v1]}`)
}

func TestSubresources(t *testing.T) {
	crd := withSpec(t, crdV1beta1, `version: v1
subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
validation: {openAPIV3Schema: {properties: {status: {required: [phase]}}}}`)
	resource := pool(t, "spec: {size: -1}\nstatus: {}")
	const status, scale = `schema_faults: [{path: [status, phase], keyword: required}]`, `scale_faults: [{path: [spec, size], role: specReplicasPath}]`
	expect(t, crd.ResourceFacts(t.Context(), resource, release("1.10")), status)
	expect(t, crd.ResourceFacts(t.Context(), resource, release("1.11")), scale)
	expect(t, crd.StoredFacts(t.Context(), resource, release("1.11")), scale+", "+status)
}

func TestARuleSeesAGeneratedName(t *testing.T) {
	crd := withRoot(t, "1.34", `{type: object, `+rules("self.metadata.name.startsWith('a-') && size(self.metadata.name) == 7")+`}`)
	resource := parse(t, "{apiVersion: example.com/v1, kind: Pool, metadata: {generateName: a-}}")
	expect(t, crd.ResourceFacts(t.Context(), resource, release("1.34")), ``)
}

func TestARuleThatRunsTooLongIsStopped(t *testing.T) {
	const rule = "self.all(a, self.all(b, a.contains(b)))"
	crd := withField(t, "1.34", `{type: array, items: {type: string}, `+rules(rule, "false")+`}`)
	resource := pool(t, "x: ["+strings.Repeat(strings.Repeat("a", 1000)+",", 100)+"]")
	expect(t, crd.ResourceFacts(t.Context(), resource, release("1.34")), `rule_failures: [{path: [x], cause: cost, limit: 1000000, rule: "`+rule+`"}]`)
}

func TestDefaultsThatMultiplyAreNotFilledIn(t *testing.T) {
	schema := `{type: integer}`
	for range 20 {
		schema = `{type: array, default: [{}, {}, {}, {}, {}], items: {type: object, properties: {x: ` + schema + `}}}`
	}
	expect(t, withField(t, "1.34", schema).ResourceFacts(t.Context(), pool(t, ""), release("1.34")), `oversized: true`)
}

func TestAPanicBecomesAFact(t *testing.T) {
	expect(t, gather("failure", func() ast.Object { panic("out of range") }), `failure: out of range`)
}
