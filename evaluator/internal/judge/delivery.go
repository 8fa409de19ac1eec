package judge

import (
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
)

// deliveryFacts gives facts.delivery where a rule may need it: to a change that Helm or a GitOps tool makes, to a hook,
// and to an object that Flux has no namespace for.
func (s *Session) deliveryFacts(r request.Request) ast.Object {
	own := r.Object.Delivery
	isHomeless := own.Tool == manifest.Flux && r.Operation != request.Delete && r.Object.Namespace() == "" && s.isNamespaced(r)
	if !isHomeless && !own.Hook && (own.Tool == manifest.Kubectl || !own.Upgrade && r.Operation == request.Create) {
		return nil
	}
	term := deliveryTerm(own)
	term.Insert(ast.InternedTerm("homeless"), ast.InternedTerm(isHomeless))
	if r.Old != nil {
		old := deliveryTerm(r.Old.Delivery)
		old.Insert(ast.InternedTerm("rendered"), ast.InternedTerm(r.Old.Rendered))
		term.Insert(ast.InternedTerm("old"), ast.NewTerm(old))
		term.Insert(ast.InternedTerm("takes_over"), ast.InternedTerm(own.TakesFrom(r.Old.Delivery)))
	}
	return fact("delivery", ast.NewTerm(term))
}

func deliveryTerm(d manifest.Delivery) ast.Object {
	return ast.NewObject(
		item("tool", ast.StringTerm(string(d.Tool))), item("owner", ast.StringTerm(d.Owner)),
		item("upgrade", ast.InternedTerm(d.Upgrade)), item("hook", ast.InternedTerm(d.Hook)), item("in_crds", ast.InternedTerm(d.InCRDs)),
		item("create_only", ast.InternedTerm(d.CreateOnly)), item("install_only", ast.InternedTerm(d.InstallOnly)),
	)
}

// isNamespaced is false where that is not known.
func (s *Session) isNamespaced(r request.Request) bool {
	if api := r.Target.APIOf(r.Object); api != nil {
		return api.Namespaced
	}
	crds := s.Index.CRDs(r.Object, r.Cluster, r.Target)
	return len(crds) > 0 && crds[0].Definition.IsNamespaced()
}
