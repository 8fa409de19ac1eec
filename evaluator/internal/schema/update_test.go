package schema

import (
	"fmt"
	"math/rand/v2"
	"testing"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"
	merge "sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func TestWhatEachReleaseMakesOfAnUpdate(t *testing.T) {
	const (
		bounded  = `{type: object, properties: {a: {type: integer, maximum: 3}, b: {type: integer}}}`
		tooBig   = `schema_faults: [{path: [x, a], keyword: maximum, expected: 3, found: 9}]`
		set      = `{type: array, items: {type: string}, x-kubernetes-list-type: set}`
		optional = `{type: object, properties: {a: {type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}}}`
	)
	frozen := `{type: integer, default: 1, ` + rules("self == oldSelf") + `}`
	inObject := `{type: object, properties: {a: ` + frozen + `}}`
	keyed := `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], ` +
		`properties: {k: {type: string}, a: ` + frozen + `}}}`
	small := `{type: object, properties: {b: {type: integer}, a: {type: array, items: {type: integer, ` + rules("self < 3") + `}}}}`
	changed := func(at, values string) string {
		return `rule_failures: [{path: ` + at + `, cause: "false", rule: self == oldSelf, transition: true, values: ` + values + `}]`
	}
	for _, c := range []struct{ name, on, schema, old, value, want string }{
		{"an unchanged fault", "1.29", bounded, `{a: 9, b: 1}`, `{a: 9, b: 2}`, tooBig},
		{"an unchanged fault is forgiven", "1.30", bounded, `{a: 9, b: 1}`, `{a: 9, b: 2}`, ``},
		{"a changed fault", "1.34", bounded, `{a: 8}`, `{a: 9}`, tooBig},
		{"a rule in an unchanged list", "1.34", small, `{a: [5], b: 1}`, `{a: [5], b: 2}`, ``},
		{"a rule in a changed list", "1.34", small, `{a: [5]}`, `{a: [5, 1]}`, `rule_failures: [{path: [x, a, 0], cause: "false", rule: self < 3}]`},
		{"a frozen field", "1.25", inObject, `{a: 2}`, `{a: 3}`, changed("[x, a]", "[2, 3]")},
		{"back to the default", "1.34", inObject, `{a: 2}`, `{}`, changed("[x, a]", "[2, 1]")},
		{"the default, spelled out", "1.34", inObject, `{}`, `{a: 1}`, ``},
		{"items move", "1.34", keyed, `[{k: a, a: 2}, {k: b, a: 3}]`, `[{k: c, a: 4}, {k: b, a: 3}, {k: a, a: 2}]`, ``},
		{"an item changes", "1.34", keyed, `[{k: a, a: 2}, {k: b, a: 3}]`, `[{k: b, a: 2}]`, changed("[x, 0, a]", "[3, 2]")},
		{
			"a string may be a secret", "1.34", `{type: string, ` + rules("self == oldSelf") + `}`, `a`, `b`,
			`rule_failures: [{path: [x], cause: "false", rule: self == oldSelf, transition: true}]`,
		},
		{"an optional old value", "1.34", optional, `{a: 1}`, `{a: 2}`, ``},
		{"no old value", "1.34", optional, `{}`, `{a: 2}`, `rule_failures: [{path: [x, a], cause: "false", rule: oldSelf.hasValue()}]`},
		{"a new duplicate", "1.25", set, `[a]`, `[a, a]`, `duplicates: [{path: [x, 1]}]`},
		{"an old duplicate excuses others", "1.25", set, `[a, a]`, `[b, b]`, `server_side_faults: [{path: [x, 1], cause: duplicate}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, withField(t, c.on, c.schema).UpdateFacts(t.Context(), pool(t, "x: "+c.value), pool(t, "x: "+c.old), release(c.on)), c.want)
		})
	}
}

func TestAnUpdateLeavesWhatOthersWrote(t *testing.T) {
	crd := withField(t, "1.34", `{type: object, properties: {a: {type: integer}}, `+rules("!has(oldSelf.a) || has(self.a)")+`}`)
	for applied, want := range map[string]int{`{"x": {}}`: 0, ``: 0, `{"x": {"a": 1}}`: 1} {
		live := parse(t, fmt.Sprintf("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: main, uid: u, annotations: {%s: '%s'}}\nx: {a: 1}", manifest.LastApplied, applied))
		if facts := crd.UpdateFacts(t.Context(), pool(t, "x: {}"), live, release("1.34")); facts.Len() != want {
			t.Errorf("after %q was applied: %v", applied, facts)
		}
	}
}

func TestWhatTheStorageVersionLoses(t *testing.T) {
	const versions = `versions:
- {name: v0, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer}}}}}
- {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer, default: 1}}}}}`
	resource := pool(t, "a: 1\nb: 2")
	expect(t, withSpec(t, crdV1, versions).ResourceFacts(t.Context(), resource, release("1.34")), `lost_in_storage: [{path: [b], storage: v0}]`)
	expect(t, withSpec(t, crdV1, versions+"\nconversion: {strategy: Webhook}").ResourceFacts(t.Context(), resource, release("1.34")), ``)
}

func TestWhatOnlyServerSideApplyRefuses(t *testing.T) {
	crd := withSpec(t, crdV1, `versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {
  text: {type: string}, filled: {type: string, default: a}, open: {type: string, nullable: true}, bare: {type: object},
  status: {type: object, properties: {a: {type: string}}}}}}}]`)
	for fields, want := range map[string]string{
		"text: null":               `server_side_faults: [{path: [text], cause: "null"}]`,
		"filled: null\nopen: null": ``,
		"status: {a: null}":        ``,
		"status: {a: 1, b: 1}":     `server_side_faults: [{path: [status, a], cause: type, expected: string}, {path: [status, b], cause: undeclared}]`,
		"bare: {a: 1}":             `pruned: [{path: [bare, a], declared: []}]`,
		"z: 1":                     `pruned: [{path: [z], declared: [bare, filled, open, status, text], unmergeable: true}]`,
	} {
		expect(t, crd.ResourceFacts(t.Context(), pool(t, fields), release("1.34")), want)
	}
}

func TestUpdatesAndPatchesAgreeWithTheServersOwnCode(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(300) {
		schema, sample := dice{rand.New(rand.NewPCG(seed, 2))}.node(3)
		crd := withField(t, "latest", schema)
		if facts := crd.OwnFacts(t.Context(), release("latest")); facts.Len() > only(facts, "cel_features").Len() {
			continue
		}
		update, patch := upstreamUpdate(t, crd), upstreamPatch(crd)
		values := []string{sample(), sample(), sample()}
		for i := range 9 {
			resource, old := pool(t, "x: "+values[i%3]), pool(t, "x: "+values[i/3])
			facts := crd.UpdateFacts(t.Context(), resource, old, release("latest"))
			refused := refuses(facts)
			if refused != update(resource, old) {
				t.Fatalf("seed %d: %s\nfrom %v\nto %v\nfacts: %v", seed, schema, old.Object, resource.Object, facts)
			}
			outcomes[fmt.Sprint("update refused: ", refused)]++

			unmergeable := false
			for _, field := range itemsAt(facts, "pruned") {
				unmergeable = unmergeable || flagAt(field, "unmergeable")
			}
			for _, fault := range itemsAt(facts, "server_side_faults") {
				unmergeable = unmergeable || textAt(fault, "cause") != applyNull
			}
			if err := patch(resource); !refused && unmergeable != (err != nil) {
				t.Fatalf("seed %d: %s\npatch %v\nfacts: %v\nserver: %v", seed, schema, resource.Object, facts, err)
			}
			outcomes[fmt.Sprint("patch refused: ", unmergeable)]++
		}
	}
	for _, outcome := range []string{"update refused: true", "update refused: false", "patch refused: true"} {
		if outcomes[outcome] < 30 {
			t.Errorf("too few cases of each outcome: %v", outcomes)
		}
	}
}

// upstreamUpdate says whether the library's own validators refuse an update.
func upstreamUpdate(t *testing.T, crd *Definition) func(resource, old *manifest.Document) bool {
	t.Helper()
	props := internalForm(t, crd.Document).Spec.Validation.OpenAPIV3Schema
	s := must(structural.NewStructural(props))
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		t.Fatal(err)
	}
	rules := schemacel.NewValidator(s, true, celconfig.PerCallLimit)
	decode := func(document *manifest.Document) map[string]any {
		object := document.Unstructured()
		pruning.Prune(object, s, true)
		defaulting.PruneNonNullableNullsWithoutDefaults(object, s)
		defaulting.Default(object, s)
		return object
	}
	return func(resource, previous *manifest.Document) bool {
		object, old := decode(resource), decode(previous)
		pair := common.NewCorrelatedObject(object, old, &model.Structural{Structural: s})
		errs := validation.ValidateCustomResourceUpdate(nil, object, old, validator, validation.WithRatcheting(pair))
		if len(listtype.ValidateListSetsAndMaps(nil, s, old)) == 0 {
			errs = append(errs, listtype.ValidateListSetsAndMaps(nil, s, object)...)
		}
		if len(errs) == 0 {
			errs, _ = rules.Validate(t.Context(), nil, s, object, old, celconfig.RuntimeCELCostBudget, schemacel.WithRatcheting(pair))
		}
		return len(errs) > 0
	}
}

// upstreamPatch reads the field x as the library of server-side apply does.
func upstreamPatch(crd *Definition) func(*manifest.Document) error {
	models := map[string]*spec.Schema{"root": crd.versions[0].schema.whole().ToKubeOpenAPI()}
	parser := merge.Parser{}
	parser.Schema.Types = must(schemaconv.ToSchemaFromOpenAPI(models, false)).Types
	return func(resource *manifest.Document) error {
		_, err := parser.Type("root").FromUnstructured(map[string]any{"x": resource.Unstructured()["x"]})
		return err
	}
}
