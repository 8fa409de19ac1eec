// Package matrix turns the verdicts of a run over many targets into ranges of supported releases.
package matrix

import (
	"cmp"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Tally gathers verdicts by row and target.
type Tally struct {
	targets []*target.Target
	whole   []cell
	rows    map[string][]cell
	// seen says on which targets each fault was found, and hidden on which an object's faults could not show.
	seen   map[fault][]bool
	hidden map[place][]bool
}

// cell is one row on one target.
type cell struct {
	ran             bool
	objects, judged int
	errors          []obstacle
}

type obstacle struct {
	result.Limit
	fault  fault
	silent bool
}

type place struct {
	file   string
	object result.Object
}

// fault is a violation less what changes with the target.
type fault struct {
	place
	rule, path string
}

// New starts a tally.
func New(targets []*target.Target) *Tally {
	return &Tally{
		targets: targets, whole: make([]cell, len(targets)), rows: map[string][]cell{},
		seen: map[fault][]bool{}, hidden: map[place][]bool{},
	}
}

// Observe is for pipeline.Job.
func (t *Tally) Observe(verdict *pipeline.Verdict) {
	column := slices.Index(t.targets, verdict.Target)
	found := cell{ran: true}
	if !verdict.Again && (verdict.Document == nil || verdict.Document.Object != nil) {
		found.objects = 1
	}
	if verdict.Unchecked == nil {
		found.judged = found.objects
	} else {
		mark(t.hidden, place{verdict.Unchecked.File, verdict.Unchecked.Object}, column, len(t.targets))
	}
	for i, violation := range verdict.Violations {
		if violation.Severity != result.Error {
			continue
		}
		finding := &verdict.Findings[i]
		key := fault{place{violation.File, violation.Object}, violation.Rule, violation.Path}
		mark(t.seen, key, column, len(t.targets))
		if violation.Path == "apiVersion" {
			mark(t.hidden, key.place, column, len(t.targets))
		}
		limit := result.Limit{Violation: violation, Subject: subject(finding, violation.Object)}
		found.errors = append(found.errors, obstacle{limit, key, finding.Silent})
	}

	if t.rows[verdict.Unit.Row] == nil {
		t.rows[verdict.Unit.Row] = make([]cell, len(t.targets))
	}
	t.rows[verdict.Unit.Row][column].add(found)
	if !verdict.Unit.Base {
		t.whole[column].add(found)
	}
}

func (c *cell) add(other cell) {
	*c = cell{true, c.objects + other.objects, c.judged + other.judged, append(c.errors, other.errors...)}
}

func mark[K comparable](marks map[K][]bool, key K, column, columns int) {
	if marks[key] == nil {
		marks[key] = make([]bool, columns)
	}
	marks[key][column] = true
}

func subject(finding *engine.Finding, object result.Object) string {
	if finding.PathText == "apiVersion" {
		return cmp.Or(finding.Subject, object.APIVersion+" "+object.Kind)
	}
	for _, step := range slices.Backward(finding.Path) {
		if key, isKey := step.Value.(ast.String); isKey {
			return cmp.Or(finding.Subject, string(key))
		}
	}
	return cmp.Or(finding.Subject, finding.Rule.ID)
}

// common says whether the fault has nothing to do with the release: it names none, and shows wherever it could.
func (t *Tally) common(o obstacle) bool {
	if len(t.targets) < 2 || o.Since != "" || o.Until != "" {
		return false
	}
	hidden := t.hidden[o.fault.place]
	for column, seen := range t.seen[o.fault] {
		if !seen && (hidden == nil || !hidden[column]) {
			return false
		}
	}
	return true
}
