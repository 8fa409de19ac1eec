package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/open-policy-agent/opa/v1/ast"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

var releases memo[string, *target.Target]

func release(name string) *target.Target {
	return releases.get(name, func() *target.Target { return must(target.Resolve([]string{name}, target.Options{}))[0] })
}

func parse(tb testing.TB, text string) *manifest.Document {
	tb.Helper()
	documents := manifest.Parse("test.yaml", 1, []byte(text))
	if len(documents) != 1 || documents[0].Object == nil {
		tb.Fatalf("not one object: %+v\n%s", documents[0].Problems, text)
	}
	return documents[0]
}

const crdHead = `
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: pools, kind: Pool}
`

// withSpec gives a CRD whose spec has the further keys, written without indentation.
func withSpec(tb testing.TB, apiVersion, keys string) *Definition {
	tb.Helper()
	return NewDefinition(parse(tb, "apiVersion: "+apiVersion+crdHead+"  "+strings.ReplaceAll(keys, "\n", "\n  ")))
}

// withRoot gives a CRD of one version with the schema, in the newest API that the release serves.
func withRoot(tb testing.TB, on, schema string) *Definition {
	tb.Helper()
	if api := release(on).APIs[crdV1][crdKind]; api.State != target.Served {
		return withSpec(tb, crdV1beta1, "version: v1\npreserveUnknownFields: false\nvalidation: {openAPIV3Schema: "+schema+"}")
	}
	return withSpec(tb, crdV1, "versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: "+schema+"}}]")
}

// withField gives a CRD whose resources have the one field x.
func withField(tb testing.TB, on, schema string) *Definition {
	tb.Helper()
	return withRoot(tb, on, "{type: object, properties: {x: "+schema+"}}")
}

func pool(tb testing.TB, fields string) *manifest.Document {
	tb.Helper()
	return parse(tb, "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: main}\n"+fields)
}

// expect compares facts with YAML, in which the path to the schema of x in the first version is left out.
func expect(t *testing.T, got ast.Object, want string) {
	t.Helper()
	encoded := string(must(json.Marshal(must(ast.JSON(got)))))
	encoded = strings.ReplaceAll(encoded, `"spec","versions",0,"schema","openAPIV3Schema","properties","x"`, `"x"`)
	var gotValue, wantValue any
	if err := yaml.Unmarshal([]byte(encoded), &gotValue); err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal([]byte("{"+want+"}"), &wantValue); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wantValue, gotValue); diff != "" {
		t.Errorf("facts differ (-want +got):\n%s\ngot: %s", diff, encoded)
	}
}

// only gives the facts under the keys that begin with the prefix.
func only(facts ast.Object, prefix string) ast.Object {
	kept := ast.NewObject()
	facts.Foreach(func(key, value *ast.Term) {
		if strings.HasPrefix(textAt(key.Value), prefix) {
			kept.Insert(key, value)
		}
	})
	return kept
}

func rules(texts ...string) string {
	entries := make([]string, len(texts))
	for i, text := range texts {
		entries[i] = fmt.Sprintf("{rule: %q}", text)
	}
	return validationsKeyword + ": [" + strings.Join(entries, ", ") + "]"
}
