package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// definitionFacts gives a CRD's own facts, those of its change and, as facts.neighbours, the names of its rivals.
func (s *Session) definitionFacts(ctx context.Context, crd *schema.Definition, r request.Request) ast.Object {
	if api := r.Target.APIOf(r.Object); api == nil || api.State != target.Served {
		return nil
	}
	facts := crd.OwnFacts(ctx, r.Target)
	if r.Old != nil {
		if old := s.Index.Definition(r.Old); old != nil {
			facts = merged(facts, crd.ChangeFacts(ctx, old, r.Target))
		}
	}
	var neighbours []*ast.Term
	for _, rival := range s.Index.Rivals(crd, r.Cluster, r.Target) {
		other := rival.Document
		neighbours = append(neighbours, ast.ObjectTerm(
			item("name", ast.StringTerm(other.Text("metadata", "name"))),
			item("names", cmp.Or(other.Get(manifest.NewPath("spec", "names")), ast.InternedEmptyObject)),
			item("file", ast.StringTerm(other.File)), item("line", ast.InternedTerm(other.Line)),
		))
	}
	if neighbours != nil {
		facts = merged(facts, fact("neighbours", ast.ArrayTerm(neighbours...)))
	}
	return facts
}

// needsDefinition says whether only a CRD can tell what the target makes of the object.
func needsDefinition(r request.Request) bool {
	api := r.Target.APIOf(r.Object)
	return api == nil || api.State == target.Served && api.Type == ""
}

// askByDefinition judges a resource by the best editions of its CRD. Where those disagree, it is unchecked.
func (s *Session) askByDefinition(ctx context.Context, r request.Request, known ast.Object) (request.Verdict, error) {
	editions, about := s.editionsFor(r)
	known = merged(known, about)
	if len(editions) > 0 {
		known = merged(known, fact("defined", ast.InternedTerm(true)))
	}
	var kindest, harshest *trial
	for _, edition := range editions[:min(len(editions), index.MaxEditions)] {
		if refused, err := s.refuses(ctx, edition, r.Target); err != nil {
			return request.Verdict{}, err
		} else if refused {
			continue
		}
		findings, err := s.rules.Evaluate(ctx, r, merged(known, resourceFacts(ctx, edition.Definition, r)))
		if err != nil {
			return request.Verdict{}, err
		}
		t := &trial{edition, findings}
		if kindest == nil || slices.Compare(t.harm(), kindest.harm()) < 0 {
			kindest = t
		}
		if harshest == nil || slices.Compare(t.harm(), harshest.harm()) > 0 {
			harshest = t
		}
	}
	if kindest == nil {
		return s.askWithoutDefinition(ctx, r, known, editions)
	}

	v := request.Verdict{Request: r, Findings: kindest.findings}
	switch {
	case kindest.harm()[0] > 0:
	case harshest.harm()[0] > 0:
		v.Unchecked = fmt.Sprintf("copies of its CRD disagree: %s takes it, and %s does not; name the right one with --crds",
			placeOf(kindest.edition.Document), placeOf(harshest.edition.Document))
	case len(editions) > index.MaxEditions:
		v.Unchecked = fmt.Sprintf("more than %d copies of its CRD differ; name the right one with --crds", index.MaxEditions)
	}
	return v, nil
}

// editionsFor gives the CRDs that the server will have when the resource arrives, and facts about how they get there.
func (s *Session) editionsFor(r request.Request) ([]*index.Entry, ast.Object) {
	editions := s.Index.CRDs(r.Object, r.Cluster, r.Target)
	if len(editions) == 0 {
		return nil, nil
	}
	var earlier []*index.Entry
	if s.Before != nil {
		earlier = s.Before.Index.CRDs(r.Object, r.Cluster, r.Target)
	}
	var facts ast.Object
	first := editions[0]
	if len(r.Object.Problems) > 0 && (len(earlier) > 0 || first.Role != index.Reported || len(r.Target.CRDs) > 0) {
		facts = fact("established", ast.InternedTerm(true))
	}
	isEarly := func(e *index.Entry) bool {
		return e.Document.Delivery.Awaits == nil || !e.Document.Delivery.Awaits(r.Object.Delivery.Owner)
	}
	if r.Object.Delivery.Tool == manifest.Flux && len(earlier)+len(r.Target.CRDs) == 0 && !slices.ContainsFunc(editions, isEarly) {
		facts = merged(facts, fact("crd_comes_later", ast.StringTerm(first.Document.Delivery.Owner)))
	}
	// Helm leaves a CRD of crds/ as it is. Who applies those apart says so with --crds.
	switch delivery := first.Document.Delivery; {
	case first.Role == index.Supplied || !delivery.CreateOnly || !delivery.Upgrade || r.Operation == request.Existing:
	case len(earlier) > 0:
		editions = earlier
	case delivery.InstallOnly:
		facts = merged(facts, fact("crd_not_installed", ast.StringTerm(first.Document.File)))
	}
	return editions, facts
}

func resourceFacts(ctx context.Context, crd *schema.Definition, r request.Request) ast.Object {
	switch r.Operation {
	case request.Existing:
		return crd.StoredFacts(ctx, r.Object, r.Target)
	case request.Update:
		return crd.UpdateFacts(ctx, r.Object, r.Old, r.Target)
	default:
		return crd.ResourceFacts(ctx, r.Object, r.Target)
	}
}

// trial is what one edition of a CRD makes of a resource.
type trial struct {
	edition  *index.Entry
	findings []request.Finding
}

// harm ranks a trial: by errors, by refusals, and then by all findings.
func (t *trial) harm() []int {
	errors, refusals := 0, 0
	for i := range t.findings {
		if t.findings[i].Severity == result.Error {
			errors = 1
		}
		if t.findings[i].Effect == result.Rejected {
			refusals++
		}
	}
	return []int{errors, refusals, len(t.findings)}
}

// askWithoutDefinition applies the checks that hold for any object.
func (s *Session) askWithoutDefinition(ctx context.Context, r request.Request, known ast.Object, refused []*index.Entry) (v request.Verdict, err error) {
	switch v.Request = r; {
	case len(refused) > 0 && refused[0].Document.File == "":
		v.Unchecked = r.Target.Title + " refuses its CRD"
	case len(refused) > 0:
		v.Unchecked = fmt.Sprintf("%s refuses its CRD (%s)", r.Target.Title, placeOf(refused[0].Document))
	case r.Target.APIOf(r.Object) != nil:
		v.Unchecked, v.NeedsCRD = "the kind is served, but its fields are not known for this release", true
	default:
		v.Unchecked, v.NeedsCRD = "no CRD for this kind among the inputs", true
	}
	v.Findings, err = s.rules.Evaluate(ctx, r, known)
	if slices.ContainsFunc(v.Findings, func(f request.Finding) bool {
		return f.Effect == result.Rejected && (f.Path == "apiVersion" || f.Path == "kind")
	}) {
		v.Unchecked, v.NeedsCRD = "", false
	}
	return v, err
}

func placeOf(d *manifest.Document) string {
	return fmt.Sprintf("%s:%d", d.File, d.Line)
}

type refusalKey struct {
	crd    *schema.Definition
	target *target.Target
}

// refuses reports whether the target would not take the CRD.
func (j *Judge) refuses(ctx context.Context, crd *index.Entry, t *target.Target) (bool, error) {
	if crd.Role == index.Installed {
		return false, nil
	}
	key := refusalKey{crd.Definition, t}
	once, known := j.refusals.Load(key)
	if !known {
		once, _ = j.refusals.LoadOrStore(key, sync.OnceValues(func() (bool, error) {
			// A CRD that is stored may keep what a new one may not have.
			r := request.ToCreate(crd.Definition.Document, t)
			if crd.Document.Authorship != nil {
				r.Operation = request.Existing
			}
			// What admission says of it is reported with the CRD itself, and takes long on a large one.
			v, err := (&Judge{Engine: j.Engine, Index: j.Index, Before: j.Before}).Begin().examine(ctx, r, nil)
			return slices.ContainsFunc(v.Findings, func(f request.Finding) bool { return f.Refuses() && f.Effect == result.Rejected }), err
		}))
	}
	refuses, _ := once.(func() (bool, error))
	return refuses()
}
