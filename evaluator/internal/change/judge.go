package change

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// The facts that make the rules about changes run.
const (
	previousFact = "previous" // the old edition, on the new one
	removedFact  = "removed"  // on an old edition that has no new one
)

// Verdict is what the rules say of one document.
type Verdict struct {
	Document *manifest.Document
	Findings []engine.Finding
}

// Judge compares the two sides on one target.
type Judge struct {
	Engine   *engine.Engine
	Target   *target.Target
	Old, New Content
}

// Verdicts gives one for each of the pairs, and for each document that could not be read.
func (j Judge) Verdicts(ctx context.Context, pairs []Pair) ([]Verdict, error) {
	unreadable := slices.Concat(j.Old.Unreadable, j.New.Unreadable)
	verdicts := make([]Verdict, len(pairs)+len(unreadable))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range verdicts {
		group.Go(func() (err error) {
			if i < len(pairs) {
				verdicts[i], err = j.pair(ctx, pairs[i])
				return err
			}
			verdicts[i].Document = unreadable[i-len(pairs)]
			verdicts[i].Findings, err = j.Engine.Evaluate(ctx, j.Target, verdicts[i].Document, nil)
			return err
		})
	}
	return verdicts, group.Wait()
}

func (j Judge) pair(ctx context.Context, pair Pair) (verdict Verdict, err error) {
	verdict.Document = pair.Subject().Document
	if pair.New == nil {
		if !pair.Spare && !j.mayBeUnreadable(verdict.Document) {
			verdict.Findings, err = j.Engine.Evaluate(ctx, j.Target, verdict.Document, fact(removedFact, ast.BooleanTerm(true)))
			verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f engine.Finding) bool { return !triggeredBy(f, removedFact) })
		}
		return verdict, err
	}

	known := ast.NewObject()
	if pair.Old != nil {
		if pair.Old.Document.Object.Compare(verdict.Document.Object) == 0 {
			return verdict, nil
		}
		known = fact(previousFact, ast.NewTerm(pair.Old.Document.Object))
	}
	findings, err := j.evaluate(ctx, pair.New, known)
	if err != nil {
		return verdict, err
	}
	// An update goes through every check of a create. What else there is to say of the new CRD is for eval.
	findings = slices.DeleteFunc(findings, func(f engine.Finding) bool {
		_, excused := source.Excuse(verdict.Document, f.Path)
		return !triggeredBy(f, previousFact) && (f.Effect != result.Rejected || excused)
	})
	verdict.Findings, err = j.withoutWaived(ctx, findings, pair.Old)
	return verdict, err
}

// mayBeUnreadable says whether the new side has the CRD's file, but could not read it. That is then the one finding.
func (j Judge) mayBeUnreadable(old *manifest.Document) bool {
	return slices.ContainsFunc(j.New.Unreadable, func(d *manifest.Document) bool {
		return len(j.New.CRDs) == 0 || commonEnding(d.File, old.File) > 0
	})
}

func (j Judge) evaluate(ctx context.Context, crd *schema.Definition, known ast.Object) ([]engine.Finding, error) {
	crd.OwnFacts(ctx, j.Target).Foreach(known.Insert)
	return j.Engine.Evaluate(ctx, j.Target, crd.Document, known)
}

// withoutWaived leaves out the findings that the server overlooks in an update, since the stored CRD has them too.
func (j Judge) withoutWaived(ctx context.Context, findings []engine.Finding, old *schema.Definition) ([]engine.Finding, error) {
	var waivers map[string]struct {
		// Unchanged says that the very finding must be an old one. Otherwise any of its rule will do.
		Unchanged bool `json:"unchanged"`
	}
	if table := j.Target.Tables["change_waivers"]; table != nil {
		if err := json.Unmarshal(table, &waivers); err != nil {
			return nil, fmt.Errorf("the table change_waivers of %s: %w", j.Target.Name, err)
		}
	}
	waivable := func(f engine.Finding) bool {
		_, listed := waivers[f.Rule.ID]
		return listed
	}
	if old == nil || !slices.ContainsFunc(findings, waivable) {
		return findings, nil
	}

	earlier, err := j.evaluate(ctx, old, ast.NewObject())
	return slices.DeleteFunc(findings, func(f engine.Finding) bool {
		return waivable(f) && slices.ContainsFunc(earlier, func(e engine.Finding) bool {
			return e.Rule == f.Rule && e.Effect == f.Effect && (!waivers[f.Rule.ID].Unchanged || e.Message == f.Message && e.PathText == f.PathText)
		})
	}), err
}

func fact(key string, value *ast.Term) ast.Object {
	return ast.NewObject(ast.Item(ast.StringTerm(key), value))
}

func triggeredBy(f engine.Finding, key string) bool {
	return slices.Contains(f.Rule.Triggers, "facts."+key)
}
