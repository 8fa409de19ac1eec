package engine

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

func text(term *ast.Term) string {
	if term == nil {
		return ""
	}
	value, _ := term.Value.(ast.String)
	return string(value)
}

func item(key string, value *ast.Term) [2]*ast.Term {
	return ast.Item(ast.InternedTerm(key), value)
}

// dataRef gives the reference to a dotted name below data.
func dataRef(name string) ast.Ref {
	ref := ast.Ref{ast.DefaultRootDocument}
	for step := range strings.SplitSeq(name, ".") {
		ref = append(ref, ast.StringTerm(step))
	}
	return ref
}

// jsonTerm gives the value as Rego sees its JSON form.
func jsonTerm[T any](value T) (*ast.Term, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoded, err := ast.ValueFromReader(bytes.NewReader(encoded))
	return ast.NewTerm(decoded), err
}
