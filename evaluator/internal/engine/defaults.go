package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
)

const defaultsPackage = packagePrefix + "hosts.evaluator.defaults"

func (e *Engine) compileDefaults() (runner, error) {
	compiler, err := e.Catalog.compilePackages(e.mode, defaultsPackage)
	if err != nil {
		return nil, err
	}
	return e.mode.prepare(compiler, defaultsPackage+".by_server")
}

// WithoutDefaults gives the findings that are not about a value which a server would have put there itself.
func (e *Engine) WithoutDefaults(ctx context.Context, asked request.Request, findings []request.Finding) ([]request.Finding, error) {
	document, v := asked.Object, e.viewOf(asked.Target)
	if len(findings) == 0 || document.Object == nil {
		return findings, nil
	}
	query, err := e.defaults()
	if err != nil {
		return nil, err
	}
	whole, err := v.whole()
	if err != nil {
		return nil, err
	}
	paths := make([]*ast.Term, len(findings))
	for i := range findings {
		paths[i] = ast.ArrayTerm(findings[i].Steps...)
	}
	visited := v.visitor.Visit(document.Object, asked.Target.APIOf(document))
	answer, err := query.Run(ctx, ast.ObjectTerm(
		item("target", whole), item("object", ast.NewTerm(document.Object)), item("operation", ast.InternedTerm(string(asked.Operation))),
		item("visit", visited.Term(func(string) bool { return false })), item("paths", ast.ArrayTerm(paths...)),
	))
	if err != nil {
		return nil, fmt.Errorf("finding the defaults in %s %s on %s: %w", document.Text("kind"), document.Text("metadata", "name"), asked.Target.Name, err)
	}
	byServer, _ := answer.Value.(ast.Set)
	return slices.DeleteFunc(slices.Clone(findings), func(f request.Finding) bool { return byServer.Contains(ast.ArrayTerm(f.Steps...)) }), nil
}
