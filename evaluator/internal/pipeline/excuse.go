package pipeline

import (
	"context"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// excuse turns each finding that only a placeholder or encryption causes into a reason to call the object unchecked.
// It gives the paths of the excused values that do not decode.
func (o *outcome) excuse(document *manifest.Document) (undecoded []manifest.Path) {
	if len(o.findings) == 0 || document.Object == nil {
		return nil
	}
	o.findings = slices.DeleteFunc(slices.Clone(o.findings), func(f engine.Finding) bool {
		var reason string
		var ok bool
		switch f.Effect {
		case result.Rejected:
			reason, ok = source.Excuse(document, f.Path)
		case result.Dropped:
			reason, ok = source.ExcuseKey(document, f.Path)
		case result.Client, result.Hazard, result.Deprecated:
		}
		if ok && slices.Contains(f.Rule.Triggers, "fault.wrong-type") {
			undecoded = append(undecoded, f.Path)
		}
		if ok && o.unchecked == "" {
			o.unchecked = reason
		}
		return ok
	})
	return undecoded
}

// judgeAround judges the object again without the values that do not decode, as in `replicas: ${N}`.
// They stop all validation, and a placeholder excuses only its own field.
func (r *run) judgeAround(ctx context.Context, document *manifest.Document, o *outcome, undecoded []manifest.Path) (err error) {
	if len(undecoded) == 0 {
		return nil
	}
	blanked := *document
	blanked.Object, _ = blank(ast.NewTerm(document.Object), undecoded).Value.(ast.Object)
	o.findings, err = r.Engine.Evaluate(ctx, o.target, &blanked, nil)
	o.findings = slices.DeleteFunc(o.findings, func(f engine.Finding) bool {
		return slices.ContainsFunc(undecoded, func(path manifest.Path) bool {
			shared := min(len(path), len(f.Path))
			return f.Effect == result.Rejected && slices.EqualFunc(path[:shared], f.Path[:shared], (*ast.Term).Equal)
		})
	})
	o.excuse(document)
	return err
}

// blank gives a copy of the value with null at each of the paths.
func blank(term *ast.Term, paths []manifest.Path) *ast.Term {
	below := map[ast.Value][]manifest.Path{}
	for _, path := range paths {
		if len(path) == 0 {
			return ast.NullTerm()
		}
		below[path[0].Value] = append(below[path[0].Value], path[1:])
	}
	switch value := term.Value.(type) {
	case ast.Object:
		copied := ast.NewObjectWithCapacity(value.Len())
		value.Foreach(func(key, child *ast.Term) { copied.Insert(key, blank(child, below[key.Value])) })
		return ast.NewTerm(copied)
	case *ast.Array:
		items := make([]*ast.Term, value.Len())
		for i := range items {
			items[i] = blank(value.Elem(i), below[ast.InternedTerm(i).Value])
		}
		return ast.ArrayTerm(items...)
	}
	return term
}
