package judge

import (
	"context"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// setPlaceholdersAside turns each finding that only a placeholder or encryption causes into a reason to call the object
// unchecked. A value that does not decode, as in `replicas: ${N}`, stops all validation, so the rules are then asked
// about the rest of the object.
func (s *Session) setPlaceholdersAside(ctx context.Context, v *request.Verdict) (err error) {
	undecoded := dropUnfilled(v)
	if len(undecoded) == 0 || needsDefinition(v.Request) {
		return nil
	}
	r := v.Request
	blanked, _ := blank(ast.NewTerm(r.Object.Object), undecoded).Value.(ast.Object)
	r.Object = r.Object.With(blanked)
	v.Findings, err = s.Engine.Evaluate(ctx, r, nil)
	v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
		return slices.ContainsFunc(undecoded, func(path manifest.Path) bool {
			shared := min(len(path), len(f.Steps))
			return f.Effect == result.Rejected && slices.EqualFunc(path[:shared], f.Steps[:shared], (*ast.Term).Equal)
		})
	})
	dropUnfilled(v)
	return err
}

// dropUnfilled gives the paths of those among the dropped findings whose values do not decode.
func dropUnfilled(v *request.Verdict) (undecoded []manifest.Path) {
	v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
		var reason string
		var ok bool
		switch f.Effect {
		case result.Rejected:
			reason, ok = render.Unfilled(v.Object, f.Steps)
		case result.Dropped:
			reason, ok = render.UnfilledKey(v.Object, f.Steps)
		case result.Client, result.Hazard, result.Deprecated:
		}
		if ok && f.Undecodable {
			undecoded = append(undecoded, f.Steps)
		}
		if ok && v.Unchecked == "" {
			v.Unchecked = reason
		}
		return ok
	})
	return undecoded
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
