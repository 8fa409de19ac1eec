package judge

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/apply"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func (j *Judge) modelOf(t *target.Target) *apply.Model {
	once, known := j.models.Load(t)
	if !known {
		once, _ = j.models.LoadOrStore(t, sync.OnceValue(func() *apply.Model { return apply.For(t) }))
	}
	model, _ := once.(func() *apply.Model)
	return model()
}

// repeatFacts gives facts.repeats, the items of lists that server-side apply cannot tell apart.
func (s *Session) repeatFacts(r request.Request) ast.Object {
	typeName := target.AnyObject
	if api := r.Target.APIOf(r.Object); r.Operation == request.Existing || api != nil && api.State != target.Served {
		return nil
	} else if api != nil && api.Type != "" {
		typeName = api.Type
	}
	if repeats := s.modelOf(r.Target).Repeats(r.Object.Object, typeName); repeats != nil {
		return fact("repeats", ast.ArrayTerm(repeats...))
	}
	return nil
}

// updateFacts gives facts.updates: what the request's way to apply does and, unless that was stated, what the other does.
func (s *Session) updateFacts(ctx context.Context, r request.Request) (ast.Object, error) {
	if r.Operation != request.Update {
		return nil, nil
	}
	methods := []manifest.Method{r.Method}
	if !r.MethodStated && r.Target.Gates["ServerSideApply"] {
		methods = []manifest.Method{manifest.ClientSide, manifest.ServerSide}
	}
	model := s.modelOf(r.Target)
	var updates []any
	for _, method := range methods {
		u := model.Update(r.Old, r.Object, method)
		if u == nil {
			continue
		}
		update := map[string]any{"method": string(method), "stored": u.Stored}
		if updates = append(updates, update); u.Failure != nil {
			update["failure"] = failureOf(u.Failure)
			continue
		}
		update["result"], update["changes"] = u.Result, append([]any{}, model.Changes(u.Stored, u.Result)...)
		var err error
		if update["faults"], err = s.mergeFaults(ctx, r, u); err != nil {
			return nil, err
		}
	}
	if updates == nil {
		return nil, nil
	}
	return manifest.ObjectOf(map[string]any{"updates": updates}), nil
}

// failureOf names the cause of a patch that fails. The library's message repeats the objects.
func failureOf(err error) string {
	switch message := err.Error(); {
	case strings.Contains(message, "setElementOrder"), strings.Contains(message, "order in patch list"):
		return "order"
	case strings.Contains(message, "merge key"):
		return "key"
	}
	return "other"
}

// mergeFaults gives what the rules refuse in the merged object, and not in the new manifest alone.
func (s *Session) mergeFaults(ctx context.Context, r request.Request, u *apply.Update) ([]any, error) {
	faults := []any{}
	if reflect.DeepEqual(u.Result, u.Alone) {
		return faults, nil
	}
	refusals := func(object map[string]any) ([]request.Finding, error) {
		stored := request.Request{Operation: request.Existing, Object: r.Object.With(manifest.ObjectOf(object)), Method: manifest.ClientSide, Target: r.Target}
		stored.Object.Problems = nil
		findings, err := s.Engine.Evaluate(ctx, stored, nil)
		return slices.DeleteFunc(findings, func(f request.Finding) bool { return !f.Refuses() || f.Effect != result.Rejected }), err
	}
	merged, err := refusals(u.Result)
	if err != nil || len(merged) == 0 {
		return faults, err
	}
	alone, err := refusals(u.Alone)
	for _, f := range without(merged, alone) {
		faults = append(faults, map[string]any{"path": manifest.Native(ast.NewArray(f.Steps...)), "message": f.Message})
	}
	return faults, err
}
