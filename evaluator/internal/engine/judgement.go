package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

// Judgement evaluates one request after another, and is for one goroutine at a time.
// A rule that found nothing in a document is not run again for a target that agrees on all that the rule reads.
type Judgement struct {
	engine   *Engine
	document *manifest.Document
	earlier  []*circumstances
	// visited is the last visit, which holds for the target of visitor, and byVisit the rules that it triggers.
	visited *visit.Result
	visitor *visit.Visitor
	byVisit []int
	// schemas is the last visit to a CRD's schemas, which were those under schemaRoots.
	schemas     *visit.Schemas
	schemaRoots []visit.Node
}

// circumstances is all that the rules get besides the target, with the rules known to be silent under it.
type circumstances struct {
	// asked has no target.
	asked   request.Request
	visited *visit.Result
	facts   ast.Object
	silent  []silence
}

type silence struct {
	rule int
	on   *view
}

// Begin starts a run of requests.
func (e *Engine) Begin() *Judgement {
	return &Judgement{engine: e}
}

// Evaluate gives the findings in a request. facts may be nil; those that the document itself holds are added to them.
func (j *Judgement) Evaluate(ctx context.Context, asked request.Request, facts ast.Object) ([]request.Finding, error) {
	if asked.Object != j.document {
		*j = Judgement{engine: j.engine, document: asked.Object}
	}
	findings, err := j.evaluate(ctx, asked, withProblems(facts, j.document))
	if err != nil {
		return nil, fmt.Errorf("evaluating %s:%d on %s: %w", j.document.File, j.document.Line, asked.Target.Name, err)
	}
	return findings, nil
}

func (j *Judgement) evaluate(ctx context.Context, asked request.Request, facts ast.Object) ([]request.Finding, error) {
	e, v := j.engine, j.engine.viewOf(asked.Target)
	rules, visited := j.choose(asked.Target, v, facts)
	rules = slices.DeleteFunc(rules, func(rule int) bool { return !e.Catalog.Rules[rule].RunsOn(asked.Operation) })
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
	now := j.under(asked, visited, facts)
	rules = slices.DeleteFunc(rules, func(rule int) bool {
		return slices.ContainsFunc(now.silent, func(s silence) bool { return s.rule == rule && v.classes[rule] == s.on.classes[rule] })
	})
	if len(rules) == 0 {
		return nil, nil
	}

	input := append(make([][2]*ast.Term, 0, 11),
		item("target", targetTerm), item("facts", ast.NewTerm(facts)), item("visit", visited.Term(p.familiesOf(rules))),
		item("operation", ast.InternedTerm(string(asked.Operation))), item("method", ast.InternedTerm(string(asked.Method))),
		item("method_stated", ast.InternedTerm(asked.MethodStated)), item("keeps_copy", ast.InternedTerm(j.document.Delivery.KeepsCopy())))
	if asked.Old != nil && asked.Old.Object != nil {
		input = append(input, item("old", ast.NewTerm(asked.Old.Object)))
	}
	if j.document.Object != nil {
		input = append(input, item("object", ast.NewTerm(j.document.Object)))
	}
	if j.schemas != nil {
		input = append(input, item("schemas", j.schemas.Term))
	}
	findings, err := j.run(ctx, asked, p, input, rules)
	for _, rule := range rules {
		if !slices.ContainsFunc(findings, func(f request.Finding) bool { return f.Rule == e.Catalog.Rules[rule].ID }) {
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
	api := t.APIOf(document)
	if j.visited == nil || !v.visitor.Repeats(j.visitor, j.visited, api) {
		j.visited = v.visitor.Visit(document.Object, api)
		j.visitSchemas(j.visited.SchemaRoots())
		j.byVisit = distinct(append(e.triggers.forObject(document, j.visited), e.triggers.forSchemas(j.schemas)...))
	}
	j.visitor = v.visitor
	return distinct(slices.Concat(j.byVisit, e.triggers.forAPI(api), e.triggers.forFacts(facts))), j.visited
}

func (j *Judgement) visitSchemas(roots []visit.Node) {
	if !slices.EqualFunc(roots, j.schemaRoots, visit.Node.SamePlace) {
		j.schemas, j.schemaRoots = visit.WalkSchemas(roots), roots
	}
}

func (j *Judgement) under(asked request.Request, visited *visit.Result, facts ast.Object) *circumstances {
	asked.Target = nil
	for _, known := range slices.Backward(j.earlier) {
		if known.asked == asked && known.visited.Same(visited) && (known.facts == facts || known.facts.Compare(facts) == 0) {
			return known
		}
	}
	now := &circumstances{asked: asked, visited: visited, facts: facts}
	j.earlier = append(j.earlier, now)
	return now
}

func (j *Judgement) run(ctx context.Context, asked request.Request, p *program, input [][2]*ast.Term, rules []int) ([]request.Finding, error) {
	e := j.engine
	var findings []request.Finding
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
		if findings, err = e.Catalog.appendFindings(findings, found, asked); err != nil {
			return nil, err
		}
	}
	// The batches depend on which documents came first, and the order must not.
	slices.SortStableFunc(findings, func(a, b request.Finding) int { return strings.Compare(a.Rule, b.Rule) })
	return findings, nil
}

func (p *program) familiesOf(rules []int) func(string) bool {
	return func(family string) bool {
		return slices.ContainsFunc(rules, func(rule int) bool {
			return p.reads[rule].AnyFamily || slices.Contains(p.reads[rule].Families, family)
		})
	}
}

// withProblems adds the document's problems.
func withProblems(facts ast.Object, document *manifest.Document) ast.Object {
	if facts == nil {
		facts, _ = ast.InternedEmptyObject.Value.(ast.Object)
	}
	if len(document.Problems) == 0 {
		return facts
	}
	all := ast.NewObject()
	facts.Foreach(all.Insert)
	var problems []*ast.Term
	for i, problem := range document.Problems {
		problems = append(problems, ast.ObjectTerm(
			item("index", ast.InternedTerm(i)),
			item("cause", ast.StringTerm(problem.Cause)),
			item("detail", ast.StringTerm(problem.Detail)),
			item("path", ast.ArrayTerm(problem.Path...)),
		))
	}
	all.Insert(ast.InternedTerm("problems"), ast.ArrayTerm(problems...))
	return all
}
