// Package judge takes a request to its verdict. It gathers the facts that only Go can compute, and asks the rules.
package judge

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/admission"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Judge is safe for concurrent use.
type Judge struct {
	Engine *engine.Engine
	Index  *index.Index
	// Admission is nil where there is nothing for it to go by.
	Admission *admission.Reviewer
	// Before judges by the old side of a change. It is nil outside one.
	Before *Judge

	// refusals holds, by refusalKey, whether a target refuses a CRD.
	refusals sync.Map
	// models holds that of package apply for each target.
	models sync.Map
}

// Session judges one request after another, and is for one goroutine at a time.
type Session struct {
	*Judge
	rules *engine.Judgement
}

// Begin starts a session.
func (j *Judge) Begin() *Session {
	return &Session{Judge: j, rules: j.Engine.Begin()}
}

// Verdict judges a request. known holds facts about the documents around it, and may be nil.
func (s *Session) Verdict(ctx context.Context, r request.Request, known ast.Object) (request.Verdict, error) {
	switch {
	case r.Operation == request.Delete:
		return s.deletion(ctx, r)
	case r.Operation == request.Update:
		return s.update(ctx, r, known)
	case r.Unchanged && r.Object.Object != nil:
		return s.again(ctx, r)
	}
	v, err := s.examine(ctx, r, known)
	if from := r.Object.Authorship; err == nil && from != nil && from.Stored {
		v.Findings, err = s.Engine.WithoutDefaults(ctx, r, v.Findings)
	}
	return v, err
}

// examine gives all that the rules say of a request, but for what is not its author's doing.
func (s *Session) examine(ctx context.Context, r request.Request, known ast.Object) (request.Verdict, error) {
	v, err := s.ask(ctx, r, known)
	if err == nil && len(v.Findings) > 0 {
		err = s.setPlaceholdersAside(ctx, &v)
	}
	if err == nil && r.Object.Variants != nil && request.Refused(v.Findings) {
		err = s.keepCommonToVariants(ctx, &v, known)
	}
	if r.Object.Doubt != "" {
		v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
			isDoubted := f.Severity == result.Error && f.Path != "apiVersion"
			if isDoubted {
				v.Unchecked = r.Object.Doubt
			}
			return isDoubted
		})
	}
	return v, err
}

// ask gives the rules the facts that the kind of the object calls for.
func (s *Session) ask(ctx context.Context, r request.Request, known ast.Object) (v request.Verdict, err error) {
	if v.Request = r; r.Object.Object == nil {
		v.Findings, err = s.rules.Evaluate(ctx, r, known)
		return v, err
	}
	admitted, unchecked := s.admissionFacts(ctx, r)
	known = merged(merged(known, admitted), merged(s.deliveryFacts(r), s.repeatFacts(r)))
	var own ast.Object
	switch crd := s.Index.Definition(r.Object); {
	case crd != nil:
		own = s.definitionFacts(ctx, crd, r)
	case needsDefinition(r):
		v, err = s.askByDefinition(ctx, r, merged(known, s.ownedFacts(r)))
		v.Unchecked = cmp.Or(v.Unchecked, unchecked)
		return v, err
	case r.Target.APIOf(r.Object).State == target.Served:
		if own, err = s.updateFacts(ctx, r); err != nil {
			return v, err
		}
		own = merged(own, listFact("expressions", admission.Faults(r.Object, r.Target)))
	}
	v.Findings, err = s.rules.Evaluate(ctx, r, merged(known, own))
	v.Unchecked = unchecked
	return v, err
}

// keepCommonToVariants drops the refusals that only a made-up name causes.
func (s *Session) keepCommonToVariants(ctx context.Context, v *request.Verdict, known ast.Object) error {
	for _, variant := range v.Object.Variants() {
		r := v.Request
		if r.Object = variant; r.Operation == request.Update {
			return nil // Its old side has the made-up name alone.
		}
		other, err := s.ask(ctx, r, known)
		if err != nil {
			return err
		}
		v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
			return f.Refuses() && !slices.ContainsFunc(other.Findings, func(o request.Finding) bool { return o.Rule == f.Rule && o.Path == f.Path })
		})
	}
	return nil
}

// merged gives the facts of both. Either may be nil.
func merged(a, b ast.Object) ast.Object {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	all := ast.NewObjectWithCapacity(a.Len() + b.Len())
	a.Foreach(all.Insert)
	b.Foreach(all.Insert)
	return all
}

func fact(key string, value *ast.Term) ast.Object {
	return ast.NewObject(item(key, value))
}

func item(key string, value *ast.Term) [2]*ast.Term {
	return ast.Item(ast.InternedTerm(key), value)
}
