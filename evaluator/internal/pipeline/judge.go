package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// outcome is the findings in a document on one target and, if it could not be judged in full, why.
type outcome struct {
	target    *target.Target
	findings  []engine.Finding
	unchecked string
	needsCRD  bool
}

// needsDefinition says whether only a CRD can tell what the target makes of the document.
func needsDefinition(document *manifest.Document, t *target.Target) bool {
	api := t.APIs[document.Text("apiVersion")][document.Text("kind")]
	return document.Object != nil && (api == nil || api.State == target.Served && api.Type == "")
}

func (r *run) judge(ctx context.Context, t *task, document *manifest.Document) error {
	judgement := r.Engine.Begin(document)
	return r.onEachTarget(t, document, func(o *outcome) (err error) {
		if needsDefinition(document, o.target) {
			err = r.judgeResource(ctx, judgement, document, o)
			o.excuse(document)
			return err
		}
		if o.findings, err = judgement.On(ctx, o.target, nil); err != nil {
			return err
		}
		return r.judgeAround(ctx, document, o, o.excuse(document))
	})
}

func (r *run) judgeDefinition(ctx context.Context, d *definition) error {
	return r.onEachTarget(d.task, d.Document, func(o *outcome) (err error) {
		o.findings, err = r.definitions.findings(ctx, d, o.target)
		o.excuse(d.Document)
		return err
	})
}

func (r *run) onEachTarget(t *task, document *manifest.Document, judge func(*outcome) error) error {
	outcomes := make([]outcome, len(t.targets))
	for i, on := range t.targets {
		outcomes[i].target = on
		if err := judge(&outcomes[i]); err != nil {
			return err
		}
	}
	r.ledger.judged(t, document, outcomes)
	return nil
}

// judgeResource checks a resource against the best editions of its CRD, and gives it the benefit of the kindest.
func (r *run) judgeResource(ctx context.Context, judgement *engine.Judgement, document *manifest.Document, o *outcome) error {
	editions := r.definitions.lookup(document, o.target)
	judged := false
	for _, edition := range editions {
		if refused, err := r.definitions.refused(ctx, edition, o.target); err != nil {
			return err
		} else if refused {
			continue
		}
		examine := edition.ResourceFacts
		if r.Stored {
			examine = edition.StoredFacts
		}
		findings, err := judgement.On(ctx, o.target, defined(examine(ctx, document, o.target)))
		if err != nil {
			return err
		}
		if !judged || slices.Compare(harm(findings), harm(o.findings)) < 0 {
			o.findings, judged = findings, true
		}
	}
	if judged {
		return nil
	}

	// The checks that hold for any object still apply.
	var facts ast.Object
	switch {
	case len(editions) > 0:
		facts, o.unchecked = defined(nil), refusal(editions[0].Document, o.target)
	case o.target.APIs[document.Text("apiVersion")][document.Text("kind")] != nil:
		o.unchecked, o.needsCRD = "the kind is served, but its fields are not known for this release", true
	default:
		o.unchecked, o.needsCRD = "no CRD for this kind among the inputs", true
	}
	var err error
	o.findings, err = judgement.On(ctx, o.target, facts)
	if slices.ContainsFunc(o.findings, refusesTheKind) {
		o.unchecked = ""
	}
	return err
}

func refusal(crd *manifest.Document, t *target.Target) string {
	if crd.File == "" {
		return t.Title + " refuses its CRD"
	}
	return fmt.Sprintf("%s refuses its CRD (%s:%d)", t.Title, crd.File, crd.Line)
}

// defined adds the fact that a CRD defines the document's kind.
func defined(facts ast.Object) ast.Object {
	all := ast.NewObject(ast.Item(ast.InternedTerm("defined"), ast.InternedTerm(true)))
	if facts != nil {
		facts.Foreach(all.Insert)
	}
	return all
}

// harm ranks findings: first by refusals, and then by their number.
func harm(findings []engine.Finding) []int {
	refusals := 0
	for i := range findings {
		if findings[i].Effect == result.Rejected {
			refusals++
		}
	}
	return []int{refusals, len(findings)}
}

func refusesTheKind(f engine.Finding) bool {
	return f.Effect == result.Rejected && (f.PathText == "apiVersion" || f.PathText == "kind")
}
