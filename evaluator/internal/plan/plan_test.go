package plan

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

func compiled(t *testing.T, source string) *ast.Compiler {
	t.Helper()
	compiler, err := ast.CompileModules(map[string]string{
		"p.rego":   "package p\n" + source,
		"one.rego": "package many.one\nvalue := input.n",
		"two.rego": "package many.two\nvalue := input.missing",
	})
	if err != nil {
		t.Fatal(err)
	}
	return compiler
}

var inputs = []string{
	`{"n": 1, "list": [3, 1, 3], "map": {"b": [1], "a": {"c": null}}, "name": "one"}`,
	`{"n": 2.0, "list": [], "map": {}, "name": "two"}`,
	`{"n": "x", "list": [[1, 2], [3], "ab"], "map": {"a": false}, "name": "three"}`,
	`{"n": false, "list": 7, "name": 1}`,
}

func TestAPlanAgreesWithTheInterpreter(t *testing.T) {
	for _, source := range []string{
		`r := input.n + 1`,
		`r := [1, null, {"a": {1.5, input.n}}, [], {"k": [true]}]`,
		`r := {[1]: {2}, [input.n, 0]: {}}`,
		`r if input.n`,
		`r if not input.map.a`,
		`r if input.n == 2`,
		`r if input.n != false`,
		"default r := 0\nr := input.map.b",
		`r := "one" if { input.n == 1 } else := "text" if { is_string(input.n) } else := "other"`,
		`r contains [k, v] if some k, v in input.map`,
		`r contains a + b if some [a, b] in input.list`,
		`r contains v if { {"c": v} = input.map[_] }`,
		`r[x] contains i if some i, x in input.list`,
		`r[x][i] := true if some i, x in input.list`,
		`r := [x | some x in {y | some y in input.list}]`,
		`r := [[y | some y in input.list; y != x] | some x in input.list]`,
		`r := {x: 1 | some x in input.list}`,
		`r := {i: x | some i, x in input.list}`,
		`r := {x: i | some i, x in input.list}`,
		`r := x if some x in input.list`,
		`r if every x in input.list { x > 0; is_number(x) }`,
		`r := [k | some k, v in input.map; every x in v { x == 1 }]`,
		`r := [[path, v] | walk(input, [path, v])]`,
		`r := {1, 2}[input.n]`,
		`r := input.list[input.n]`,
		`r := data.many[input.name].value`,
		`r := [name | some name in ["one", "two", "three"]; data.many[name].value]`,
		`r := [to_number(input.n)]`,
		"f(1) := \"one\"\nf(x) := x if is_string(x)\nr := [f(1), f(input.n)]",
		"f(x) := [y | some y in x]\nr := [f(input.list), f([0])]",
		"s contains x if some x in input.list\nr := [count(s), s]",
	} {
		t.Run(source, func(t *testing.T) {
			p, err := New(compiled(t, source), "p.r")
			if err != nil {
				t.Fatal(err)
			}
			// One plan sees all inputs, so that a value left over from the last run would show.
			for _, text := range inputs {
				input := ast.MustParseTerm(text)
				got, err := p.Run(t.Context(), input)
				want, wantErr := interpret(t, source, input)
				if (err != nil) != (wantErr != nil) || !got.Equal(want) {
					t.Errorf("on %s: got %v, %v; want %v, %v", text, got, err, want, wantErr)
				}
			}
		})
	}
}

func interpret(t *testing.T, source string, input *ast.Term) (*ast.Term, error) {
	t.Helper()
	var value *ast.Term
	keep := func(term *ast.Term, _ *rego.EvalContext) (any, error) {
		value = term
		return nil, nil
	}
	query := rego.New(rego.Compiler(compiled(t, source)), rego.Query("data.p.r"), rego.ParsedInput(input.Value), rego.GenerateJSON(keep))
	if _, err := query.Eval(t.Context()); err != nil {
		return nil, err
	}
	return value, nil
}

func TestWhatAPlanCannotRunIsRefusedWithItsLine(t *testing.T) {
	for _, source := range []string{"s := input\nr if s with input as 1", "\nr := time.now_ns()"} {
		if _, err := New(compiled(t, source), "p.r"); err == nil || !strings.HasPrefix(err.Error(), "p.rego:3: ") {
			t.Errorf("%q gave %v", source, err)
		}
	}
}

func TestALongRunCanBeCancelled(t *testing.T) {
	p, err := New(compiled(t, "r if { some a in input; some b in input; some c in input; a + b + c < 0 }"), "p.r")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Run(ctx, ast.MustParseTerm("["+strings.Repeat("1,", 100)+"1]")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
