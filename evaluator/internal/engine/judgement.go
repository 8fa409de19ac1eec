package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

// Judgement evaluates one document on one target after another, and is for one goroutine at a time.
// A rule that found nothing is not run again for a target that agrees on all that the rule reads.
type Judgement struct {
	engine   *Engine
	document *manifest.Document
	earlier  []*circumstances
	// schemas is the last visit to a CRD's schemas, which were those under schemaRoots.
	schemas     *visit.Schemas
	schemaRoots []visit.Node
}

// circumstances is all that the rules get besides the target, with the rules known to be silent under it.
type circumstances struct {
	visited *visit.Result
	facts   ast.Object
	silent  []silence
}

type silence struct {
	rule int
	on   *view
}

// Begin starts on a document.
func (e *Engine) Begin(document *manifest.Document) *Judgement {
	return &Judgement{engine: e, document: document}
}

// On gives the findings on the target. facts may be nil; those that the document itself holds are added to them.
func (j *Judgement) On(ctx context.Context, t *target.Target, facts ast.Object) ([]Finding, error) {
	findings, err := j.on(ctx, t, withOwnFacts(facts, j.document))
	if err != nil {
		return nil, fmt.Errorf("evaluating %s:%d on %s: %w", j.document.File, j.document.Line, t.Name, err)
	}
	return findings, nil
}

func (j *Judgement) on(ctx context.Context, t *target.Target, facts ast.Object) ([]Finding, error) {
	e, v := j.engine, j.engine.viewOf(t)
	rules, visited := j.choose(t, v, facts)
	if len(rules) == 0 {
		return nil, nil
	}
	p, err := e.programWith(rules)
	if err != nil {
		return nil, err
	}
	targetTerm, err := v.prepare(p, rules)
	if err != nil {
		return nil, err
	}
	now := j.under(visited, facts)
	rules = slices.DeleteFunc(rules, func(rule int) bool {
		return slices.ContainsFunc(now.silent, func(s silence) bool { return s.rule == rule && v.agrees(s.on, rule) })
	})
	if len(rules) == 0 {
		return nil, nil
	}

	input := [][2]*ast.Term{item("target", targetTerm), item("facts", ast.NewTerm(facts)), item("visit", visited.Term(p.familiesOf(rules)))}
	if j.document.Object != nil {
		input = append(input, item("object", ast.NewTerm(j.document.Object)))
	}
	if j.schemas != nil {
		input = append(input, item("schemas", j.schemas.Term))
	}
	findings, err := j.run(ctx, p, input, rules)
	for _, rule := range rules {
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == e.Catalog.Rules[rule] }) {
			now.silent = append(now.silent, silence{rule, v})
		}
	}
	return findings, err
}

// choose visits the object, and gives the rules to run.
func (j *Judgement) choose(t *target.Target, v *view, facts ast.Object) ([]int, *visit.Result) {
	e, document := j.engine, j.document
	if document.Object == nil {
		return distinct(e.triggers.forFacts(facts)), &visit.Result{}
	}
	if e.options.Portable {
		j.earlier = nil
		return e.Catalog.everyRule(), &visit.Result{}
	}
	api := t.APIs[document.Text("apiVersion")][document.Text("kind")]
	visited := v.visitor.Visit(document.Object, api)
	j.visitSchemas(visited.SchemaRoots())
	rules := append(e.triggers.forObject(document, api, visited), e.triggers.forFacts(facts)...)
	return distinct(append(rules, e.triggers.forSchemas(j.schemas)...)), visited
}

func (j *Judgement) visitSchemas(roots []visit.Node) {
	if !slices.EqualFunc(roots, j.schemaRoots, visit.Node.SamePlace) {
		j.schemas, j.schemaRoots = visit.WalkSchemas(roots), roots
	}
}

func (j *Judgement) under(visited *visit.Result, facts ast.Object) *circumstances {
	for _, known := range slices.Backward(j.earlier) {
		if known.visited.Same(visited) && known.facts.Compare(facts) == 0 {
			return known
		}
	}
	now := &circumstances{visited: visited, facts: facts}
	j.earlier = append(j.earlier, now)
	return now
}

func (j *Judgement) run(ctx context.Context, p *program, input [][2]*ast.Term, rules []int) ([]Finding, error) {
	e := j.engine
	var findings []Finding
	for len(rules) > 0 {
		batch, others := rules[:1], rules[1:]
		if !e.options.Profile {
			batch, others = p.together(rules)
		}
		rules = others
		entries := make([]*ast.Term, len(batch))
		for i, rule := range batch {
			entries[i] = e.entries[rule]
		}
		start := time.Now()
		found, err := p.runners[batch[0]].Run(ctx, ast.ObjectTerm(append(input, item("rules", ast.ArrayTerm(entries...)))...))
		if err != nil {
			return nil, err
		}
		if e.options.Profile {
			e.times[batch[0]].runs.Add(1)
			e.times[batch[0]].nanoseconds.Add(int64(time.Since(start)))
		}
		if findings, err = e.Catalog.appendFindings(findings, found, j.document); err != nil {
			return nil, err
		}
	}
	// The batches depend on which documents came first, and the order must not.
	slices.SortStableFunc(findings, func(a, b Finding) int { return strings.Compare(a.Rule.ID, b.Rule.ID) })
	return findings, nil
}

func (p *program) familiesOf(rules []int) func(string) bool {
	return func(family string) bool {
		return slices.ContainsFunc(rules, func(rule int) bool {
			return p.reads[rule].AnyFamily || slices.Contains(p.reads[rule].Families, family)
		})
	}
}

// withOwnFacts adds the document's problems, and that a document with no file comes from a server.
func withOwnFacts(facts ast.Object, document *manifest.Document) ast.Object {
	if facts == nil {
		facts, _ = ast.InternedEmptyObject.Value.(ast.Object)
	}
	if len(document.Problems) == 0 && document.File != "" {
		return facts
	}
	all := ast.NewObject()
	facts.Foreach(all.Insert)
	if document.File == "" {
		all.Insert(ast.InternedTerm("stored"), ast.InternedTerm(true))
	}
	var problems []*ast.Term
	for i, problem := range document.Problems {
		problems = append(problems, ast.ObjectTerm(
			item("index", ast.InternedTerm(i)),
			item("cause", ast.StringTerm(problem.Cause)),
			item("detail", ast.StringTerm(problem.Detail)),
			item("path", ast.ArrayTerm(problem.Path...)),
		))
	}
	if problems != nil {
		all.Insert(ast.InternedTerm("problems"), ast.ArrayTerm(problems...))
	}
	return all
}
