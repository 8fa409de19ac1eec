package visit_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

const schemaDifferences = `
native := {[key, node] | node := input.native.uses[key][_]} | {["", node] | node := input.native.in_junctors[_]}
portable := {[key, node] | node := data.lib.crdpolicy.schema_visit.uses[key][_]} |
	{["", node] | node := data.lib.crdpolicy.schema_visit.in_junctors[_]}
result := {"only in Go": native - portable, "only in Rego": portable - native}
result != {"only in Go": set(), "only in Rego": set()}`

// randomSchema puts any value under any keyword, and names properties like keywords.
func randomSchema(r *rand.Rand, depth int) any {
	keys := []string{
		"type", "type", "properties", "items", "additionalProperties", "not", "allOf", "anyOf", "oneOf",
		"description", "format", "required", "default", "const",
	}
	scalars := []any{nil, true, 1, "", "object", "array", "string", "int", []any{}, []any{"a"}, []any{"a", 1}, map[string]any{}}
	switch roll := r.IntN(10); {
	case depth == 0 || roll < 3:
		return scalars[r.IntN(len(scalars))]
	case roll < 5:
		return []any{randomSchema(r, depth-1), randomSchema(r, depth-1)}
	}
	schema := map[string]any{}
	for range 1 + r.IntN(5) {
		schema[keys[r.IntN(len(keys))]] = randomSchema(r, depth-1)
	}
	return schema
}

func TestTheSchemaTwinEqualsTheDefinition(t *testing.T) {
	query := prepare(t, engine.SchemaVisitPackage, schemaDifferences)
	on := resolve(t, "k8s-1.21")[0]
	visitor, data := visit.New(on), ast.NewTerm(value(t, on))

	deepest := map[string]any{"const": 1}
	for range manifest.MaxDepth - 5 {
		deepest = map[string]any{"items": deepest}
	}
	r := rand.New(rand.NewPCG(1, 2))
	schemas := []any{deepest}
	for range 300 {
		schemas = append(schemas, map[string]any{"properties": randomSchema(r, 5), "anyOf": randomSchema(r, 4), "items": randomSchema(r, 4)})
	}

	keywords := map[string]bool{}
	for _, schema := range schemas {
		object := value(t, map[string]any{"apiVersion": "apiextensions.k8s.io/v1beta1", "kind": "CustomResourceDefinition", "spec": map[string]any{
			"validation": map[string]any{"openAPIV3Schema": schema},
			"versions":   []any{nil, map[string]any{"schema": map[string]any{"openAPIV3Schema": map[string]any{"not": randomSchema(r, 2)}}}},
		}}).(ast.Object)
		native := visit.WalkSchemas(visitor.Visit(object, on.APIs["apiextensions.k8s.io/v1beta1"]["CustomResourceDefinition"]).SchemaRoots())
		for _, keyword := range native.Keywords {
			keywords[keyword] = true
		}
		found, err := query.Eval(context.Background(), rego.EvalParsedInput(ast.NewObject(
			ast.Item(ast.StringTerm("object"), ast.NewTerm(object)),
			ast.Item(ast.StringTerm("target"), data),
			ast.Item(ast.StringTerm("native"), native.Term),
		)))
		if err != nil {
			t.Fatal(err)
		}
		if len(found) > 0 {
			t.Fatalf("for %v:\n%v", object, found[0].Bindings["result"])
		}
	}
	if len(keywords) != 13 {
		t.Errorf("the generated schemas reach only %v", keywords)
	}
}
