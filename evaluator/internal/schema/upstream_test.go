package schema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func TestTheCostLimitsAreTheServers(t *testing.T) {
	if ruleCostLimit != crdvalidation.StaticEstimatedCostLimit || schemaCostLimit != crdvalidation.StaticEstimatedCRDCostLimit {
		t.Error("the limits differ from the library's")
	}
}

// The newest dialect must be the linked server itself, although this package does the descent and the compiling.
func TestTheNewestDialectAgreesWithTheServersOwnCode(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(400) {
		random := dice{rand.New(rand.NewPCG(seed, 1))}
		schema, sample := random.node(3)
		crd := withField(t, "latest", schema)

		upstream := internalForm(t, crd.Document)
		errs := crdvalidation.ValidateCustomResourceDefinition(t.Context(), upstream)
		facts := crd.OwnFacts(t.Context(), release("latest"))
		if refused := facts.Len() > only(facts, "cel_features").Len(); refused != (len(errs) > 0) {
			t.Fatalf("seed %d: %s\nfacts: %v\nserver: %v", seed, schema, facts, errs)
		}
		outcomes[fmt.Sprint("CRD taken: ", len(errs) == 0)]++

		for i := 0; i < 8 && len(errs) == 0; i++ {
			resource := pool(t, "x: "+sample())
			pruned, errs := admit(t, upstream.Spec.Validation.OpenAPIV3Schema, resource)
			facts := crd.ResourceFacts(t.Context(), resource, release("latest"))
			if refused := refuses(facts); refused != (len(errs) > 0) || len(itemsAt(facts, "pruned")) != len(pruned) {
				t.Fatalf("seed %d: %s\nresource: %v\nfacts: %v\nserver: %v %v", seed, schema, resource.Object, facts, pruned, errs)
			}
			outcomes[fmt.Sprint("resource taken: ", len(errs) == 0)]++
		}
	}
	for _, outcome := range []string{"CRD taken: true", "CRD taken: false", "resource taken: true", "resource taken: false"} {
		if outcomes[outcome] < 50 {
			t.Errorf("too few cases of each outcome: %v", outcomes)
		}
	}
}

// refuses says whether the facts about a resource hold a reason to refuse a plain write of it.
func refuses(facts ast.Object) bool {
	return facts.Len() > only(facts, "pruned").Len()+only(facts, "server_side").Len()
}

func internalForm(t *testing.T, document *manifest.Document) *apiextensions.CustomResourceDefinition {
	t.Helper()
	external, internal := &apiextensionsv1.CustomResourceDefinition{}, &apiextensions.CustomResourceDefinition{}
	if err := json.Unmarshal(document.JSON(), external); err != nil {
		t.Fatal(err)
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(external)
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(external, internal, nil); err != nil {
		t.Fatal(err)
	}
	return internal
}

// admit takes a resource through the library's own validators.
func admit(t *testing.T, props *apiextensions.JSONSchemaProps, resource *manifest.Document) (pruned []string, errs field.ErrorList) {
	t.Helper()
	object, s := resource.Unstructured(), must(structural.NewStructural(props))
	pruned = pruning.PruneWithOptions(object, s, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s)
	defaulting.Default(object, s)

	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		t.Fatal(err)
	}
	errs = append(validation.ValidateCustomResource(nil, object, validator), listtype.ValidateListSetsAndMaps(nil, s, object)...)
	if len(errs) == 0 {
		errs, _ = schemacel.NewValidator(s, true, celconfig.PerCallLimit).Validate(t.Context(), nil, s, object, nil, celconfig.RuntimeCELCostBudget)
	}
	return pruned, errs
}

// dice makes structural schemas and values for them, as YAML.
type dice struct{ *rand.Rand }

func (d dice) one(options ...string) string { return options[d.IntN(len(options))] }

func (d dice) some(options ...string) []string {
	return slices.DeleteFunc(options, func(string) bool { return d.IntN(4) > 0 })
}

func (d dice) node(depth int) (schema string, sample func() string) {
	keywords, conditions, fitting := d.shape(depth)
	sample = func() string {
		if d.IntN(12) == 0 {
			return d.one("null", "true", "1.5", "a", "[]", "{z: 1}")
		}
		return fitting()
	}
	keywords = append(keywords, d.some("nullable: true")...)
	if d.IntN(6) == 0 {
		keywords = append(keywords, "default: "+sample())
	}
	if d.IntN(3) == 0 {
		keywords = append(keywords, rules(d.one(append(conditions, "self == oldSelf")...)))
	}
	return "{" + strings.Join(keywords, ", ") + "}", sample
}

func (d dice) shape(depth int) (keywords, conditions []string, sample func() string) {
	several := func(item func(int) string) string {
		items := make([]string, d.IntN(4))
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ", ")
	}
	switch kind := d.IntN(3 + 4*min(depth, 1)); kind {
	case 0:
		return append(d.some("maximum: 3", "minimum: 1", "exclusiveMinimum: true", "multipleOf: 2", "format: int32", "not: {enum: [1]}",
				"anyOf: [{maximum: 0}, {minimum: 2}]"), d.one("type: integer", "type: number")),
			[]string{"self > 1", "self % 2 == 0", "string(self) != '2'"},
			func() string { return d.one("0", "1", "2", "2", "4", "3000000000") }
	case 1:
		return append(d.some("maxLength: 9", "minLength: 2", "pattern: ^a", "enum: [a, ab]", d.one("format: hostname", "format: colour")), "type: string"),
			[]string{"self.matches('^[a-z]+$')", "self.split('b').all(s, size(s) < 2)", "self.trim() != 'ab'"},
			func() string { return d.one("a", "ab", "ab", "b_c") }
	case 2:
		return append(d.some("maxLength: 3", "minimum: 2"), "x-kubernetes-int-or-string: true"),
			[]string{"type(self) == int || self.matches('^a')"}, func() string { return d.one("1", "2", "a", "long") }
	case 3:
		items, item := d.node(depth - 1)
		if strings.HasPrefix(items, "{type: string") && !strings.Contains(items, "nullable") {
			keywords = append(keywords, "x-kubernetes-list-type: set")
		}
		return append(append(keywords, d.some("maxItems: 2", "minItems: 1")...), "type: array", "items: "+items),
			[]string{"size(self) < 3", "self.all(a, self.exists_one(b, a == b))", "self.filter(a, a != self[0]).size() < 2"},
			func() string { return "[" + several(func(int) string { return item() }) + "]" }
	case 4:
		values, value := d.node(depth - 1)
		return append(d.some("maxProperties: 2", "minProperties: 1"), "type: object", "additionalProperties: "+values),
			[]string{"'k.0' in self", "self.all(k, self[k] == self[k])"},
			func() string {
				return "{" + several(func(i int) string { return fmt.Sprintf("k.%d: %s", i, value()) }) + "}"
			}
	default:
		first, a := d.node(depth - 1)
		second, b := d.node(depth - 1)
		return append(d.some("required: [a]", "oneOf: [{required: [a]}, {required: [if]}]", "allOf: [{minProperties: 1}]",
				"x-kubernetes-preserve-unknown-fields: true"), "type: object", "properties: {a: "+first+", if: "+second+"}"),
			[]string{"has(self.a) || has(self.__if__)", "self.a == self.a", "self.?if.hasValue()", "has(self.c)"},
			func() string {
				return "{" + several(func(i int) string { return []string{"a: " + a(), "if: " + b(), "c: 1"}[i] }) + "}"
			}
	}
}
