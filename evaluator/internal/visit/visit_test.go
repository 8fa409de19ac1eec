package visit_test

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

func value(t *testing.T, v any) ast.Value {
	t.Helper()
	encoded, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := ast.ValueFromReader(strings.NewReader(string(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func resolve(t *testing.T, names ...string) []*target.Target {
	t.Helper()
	targets, err := target.Resolve(names, target.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return targets
}

// differences gives what only one of the two visits has, comparing lists as sets.
const differences = `
native := {[part, key, item] | item := input.native[part][key][_]}
portable := {["nodes", key, item] | item := data.lib.crdpolicy.visit.nodes[key][_]} |
	{["faults", key, item] | item := data.lib.crdpolicy.visit.faults[key][_]}
result := {"only in Go": native - portable, "only in Rego": portable - native}
result != {"only in Go": set(), "only in Rego": set()}`

func prepare(t *testing.T, definition, text string) rego.PreparedEvalQuery {
	t.Helper()
	catalog, err := engine.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	options := []func(*rego.Rego){rego.Query(text)}
	for _, module := range catalog.Modules(definition) {
		options = append(options, rego.Module(module.File, module.Source))
	}
	query, err := rego.New(options...).PrepareForEval(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return query
}

func TestTheTwinEqualsTheDefinition(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	query := prepare(t, engine.VisitPackage, differences)
	causes := map[string]bool{}
	for _, on := range resolve(t, "k8s-1.11", "k8s-1.25", "latest", "openshift-3.11") {
		visitor, data := visit.New(on), ast.NewTerm(value(t, on))
		maker := objectMaker{rand.New(rand.NewPCG(1, uint64(on.Minor))), on, 0}
		for range 250 {
			generated, api := maker.object()
			object := value(t, generated).(ast.Object)
			result := visitor.Visit(object, api)
			for _, fault := range result.Faults {
				causes[fault.Cause] = true
			}
			found, err := query.Eval(context.Background(), rego.EvalParsedInput(ast.NewObject(
				ast.Item(ast.StringTerm("object"), ast.NewTerm(object)),
				ast.Item(ast.StringTerm("target"), data),
				ast.Item(ast.StringTerm("native"), result.Term(func(string) bool { return true })),
			)))
			if err != nil {
				t.Fatal(err)
			}
			if len(found) > 0 {
				t.Fatalf("on %s, for %v:\n%v", on.Name, object, found[0].Bindings["result"])
			}
		}
	}
	if len(causes) != 10 {
		t.Errorf("the generated objects reach only the causes %v", slices.Sorted(maps.Keys(causes)))
	}
}

func TestNoTypeIsDeeperThanTheDefinitionLooks(t *testing.T) {
	const levels = 14 // of _levels in policies/lib/tree.rego
	for _, on := range resolve(t, "k8s-1.9..latest", "openshift-3.11", "openshift-4.22") {
		depths := map[string]int{}
		var depth func(string) int
		depth = func(name string) int {
			if _, known := depths[name]; !known && on.Types[name] != nil {
				depths[name] = levels + 1 // stands if the type contains itself
				deepest := 0
				for _, field := range on.Types[name].Fields {
					deepest = max(deepest, depth(field.Type))
				}
				depths[name] = deepest + 1
			}
			return depths[name]
		}
		for name := range on.Types {
			if depth(name) > levels {
				t.Errorf("%s: %s has %d levels", on.Name, name, depth(name))
			}
		}
	}
}

// objectMaker makes objects that mostly follow the target's types.
type objectMaker struct {
	*rand.Rand
	target *target.Target
	// chaos is the chance that a value is of any type at all.
	chaos float64
}

var samples = map[string][]any{
	target.String:      {"", "a", "a", "Not Valid!", "a.b/c", strings.Repeat("é", 64)},
	target.Boolean:     {true, false},
	target.Int32:       {0, 1, -1, 80, 70000, json.Number("3.0"), -1 << 31},
	target.Int64:       {0, 5, -5, 1 << 40, json.Number("1e3")},
	target.Number:      {0.5, 1},
	target.Bytes:       {"", "YQ==", []any{1, 2}},
	target.Quantity:    {"100m", 1.5, "1Gi"},
	target.IntOrString: {80, "http", ""},
	target.Time:        {"2020-01-01T00:00:00Z"},
	target.Any:         {1, map[string]any{"a": nil}},
	target.Schema:      {map[string]any{"type": nil}},
}

var anything = []any{"text", "", "1GB", 7, 1.5, 1 << 31, json.Number("1e30"), true, []any{}, []any{"a", 300}, map[string]any{}, map[string]any{"k": 1}}

func pick[T any](m *objectMaker, items []T) T { return items[m.IntN(len(items))] }

func (m *objectMaker) object() (map[string]any, *target.API) {
	apiVersion := pick(m, slices.Sorted(maps.Keys(m.target.APIs)))
	if m.IntN(3) > 0 {
		apiVersion = pick(m, []string{"v1", "apps/v1", "batch/v1", "example.com/v1"})
	}
	kind, root := "Widget", target.AnyObject
	if kinds := m.target.APIs[apiVersion]; kinds != nil {
		kind = pick(m, slices.Sorted(maps.Keys(kinds)))
	}
	api := m.target.APIs[apiVersion][kind]
	if api != nil && m.target.Types[api.Type] != nil {
		root = api.Type
	}
	m.chaos = pick(m, []float64{0, 0, 0.05})
	object := m.structure(root, 0)
	object["apiVersion"], object["kind"] = apiVersion, kind
	return object, api
}

func (m *objectMaker) structure(name string, depth int) map[string]any {
	object, fields := map[string]any{}, m.target.Types[name].Fields
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key == "spec" || key == "template" || m.IntN(len(fields)+depth) < 4 {
			object[key] = m.value(fields[key], fields[key].In, depth)
		}
	}
	if m.IntN(20) == 0 {
		object["unheardOf"] = pick(m, append(anything, nil))
	}
	return object
}

func (m *objectMaker) value(field *target.Field, in string, depth int) any {
	switch {
	case m.IntN(25) == 0:
		return nil
	case m.Float64() < m.chaos:
		return pick(m, anything)
	case in == target.List:
		list := []any{}
		for range m.IntN(3) {
			list = append(list, m.value(field, "", depth))
		}
		if len(list) > 0 && field.Unique != "" {
			list = append(list, list[0])
		}
		return list
	case in != "":
		entries := map[string]any{}
		for range m.IntN(3) {
			entries[pick(m, []string{"a", "Not Valid!", ""})] = m.value(field, map[string]string{target.MapOfLists: target.List}[in], depth)
		}
		return entries
	case m.target.Types[field.Type] != nil:
		return m.structure(field.Type, depth+1)
	case len(field.Enum) > 0 && m.IntN(2) == 0:
		return pick(m, field.Enum)
	}
	return pick(m, samples[field.Type])
}
