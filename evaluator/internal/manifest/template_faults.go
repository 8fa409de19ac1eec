package manifest

import (
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// templateProblems finds what keeps a Template from being processed. No rule sees the Template itself, only its objects.
// A parameter's value may be a password, so none is quoted.
func templateProblems(template *Document) (problems []Problem) {
	add := func(detail string, steps ...any) {
		path := NewPath(steps...)
		at := template.Locate(path)
		at.Text = ""
		problems = append(problems, Problem{Cause: BadTemplate, Detail: detail, Path: path, At: at})
	}
	expect := func(kind, subject string, steps ...any) bool {
		value := template.Get(NewPath(steps...))
		if value == nil || value.Equal(ast.InternedNullTerm) {
			return false
		}
		found := strings.Replace(describe(value.Value), "a object", "a map", 1)
		if found != kind {
			add(fmt.Sprintf("%s must be %s, and is %s", subject, kind, found), steps...)
		}
		return found == kind
	}

	if expect("a map", "labels", "labels") {
		for _, key := range ValueAt(template.Object, "labels").(ast.Object).Keys() {
			expect("a string", "a label", "labels", string(key.Value.(ast.String)))
		}
	}
	if !expect("a list", "parameters", "parameters") {
		return problems
	}
	list := ValueAt(template.Object, "parameters").(*ast.Array)
	for i := range list.Len() {
		if !expect("a map", "a parameter", "parameters", i) {
			continue
		}
		before := len(problems)
		for _, field := range []string{"name", "displayName", "description", "value", "generate", "from"} {
			expect("a string", "a parameter's "+field, "parameters", i, field)
		}
		expect("a boolean", "a parameter's required", "parameters", i, "required")
		if len(problems) > before {
			continue
		}
		parameter := Document{Object: list.Elem(i).Value.(ast.Object)}
		if name := parameter.Text("name"); !isParameterName(name) {
			add(fmt.Sprintf("a parameter's name must be letters, digits and '_', and is %q", clip([]byte(name))), "parameters", i, "name")
		}
		if generator := parameter.Text("generate"); parameter.Text("value") == "" && generator != "" && generator != "expression" {
			add(fmt.Sprintf("the only generator is \"expression\", not %q", clip([]byte(generator))), "parameters", i, "generate")
		}
	}
	return problems
}

func isParameterName(name string) bool {
	reference := "${" + name + "}"
	return parameterReference().FindString(reference) == reference && !strings.HasPrefix(name, "{")
}
