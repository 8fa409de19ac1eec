package manifest

import (
	"regexp"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

func isOpenShiftTemplate(d *Document) bool {
	apiVersion, objects := d.Text("apiVersion"), d.Object.Get(ast.InternedTerm("objects"))
	return (apiVersion == "template.openshift.io/v1" || apiVersion == "v1") && objects != nil && isListOrNull(objects)
}

// parameters holds the values of an OpenShift Template. A parameter without one stays a placeholder.
type parameters struct {
	values map[string]string
	// room is how many more bytes substitution may add. Past it, references stay as they are.
	room int
}

func parametersOf(template *Document) *parameters {
	p := &parameters{values: map[string]string{}, room: MaxObjectSize}
	if declared := template.Get(NewPath("parameters")); declared != nil {
		if list, ok := declared.Value.(*ast.Array); ok {
			list.Foreach(p.declare)
		}
	}
	return p
}

func (p *parameters) declare(parameter *ast.Term) {
	object, ok := parameter.Value.(ast.Object)
	if !ok {
		return
	}
	fields := Document{Object: object}
	if value := fields.Text("value"); value != "" {
		p.values[fields.Text("name")] = value
	}
}

var parameterReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\w+\}|^\$\{\{\w+\}\}$`)
})

// substitute does what `oc process` does: ${NAME} is text, and a string that is just ${{NAME}} is read as JSON.
func (p *parameters) substitute(term *ast.Term) *ast.Term {
	switch value := term.Value.(type) {
	case ast.String:
		text := p.expand(string(value))
		if text != string(value) && strings.HasPrefix(string(value), "${{") {
			if typed, err := termOfJSON([]byte(text)); err == nil {
				return typed
			}
		}
		return ast.StringTerm(text)
	case *ast.Array:
		items := make([]*ast.Term, value.Len())
		for i := range items {
			items[i] = p.substitute(value.Elem(i))
		}
		return ast.ArrayTerm(items...)
	case ast.Object:
		pairs := make([][2]*ast.Term, 0, value.Len())
		value.Foreach(func(key, child *ast.Term) {
			pairs = append(pairs, ast.Item(ast.StringTerm(p.expand(string(key.Value.(ast.String)))), p.substitute(child)))
		})
		return ast.ObjectTerm(lastOfEachKey(pairs)...)
	}
	return term
}

func (p *parameters) expand(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return parameterReference().ReplaceAllStringFunc(text, func(reference string) string {
		value, known := p.values[strings.Trim(reference, "${}")]
		if !known || len(value) > p.room {
			return reference
		}
		p.room -= len(value)
		return value
	})
}
