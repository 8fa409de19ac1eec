// Package matrix turns the verdicts of a run over many targets into ranges of supported releases.
package matrix

import (
	"cmp"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Tally gathers verdicts by row and target.
type Tally struct {
	targets []*target.Target
	whole   []cell
	rows    map[string][]cell
	// seen says on which targets each fault was found, and hidden on which an object's faults could not show.
	seen   map[cause][]bool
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
	cause      cause
	silent     bool
	stopsBuild bool
}

type place struct {
	file   string
	object result.Object
}

// cause is a violation less what changes with the target.
type cause struct {
	place
	rule, path string
}

// New starts a tally.
func New(targets []*target.Target) *Tally {
	return &Tally{
		targets: targets, whole: make([]cell, len(targets)), rows: map[string][]cell{},
		seen: map[cause][]bool{}, hidden: map[place][]bool{},
	}
}

// Add takes an outcome that has been filtered.
func (t *Tally) Add(o *request.Outcome) {
	add := func(on *target.Target, found cell) {
		column := slices.Index(t.targets, on)
		if t.rows[o.Build.Row] == nil {
			t.rows[o.Build.Row] = make([]cell, len(t.targets))
		}
		if t.rows[o.Build.Row][column].add(found); !o.Build.Base {
			t.whole[column].add(found)
		}
	}
	for _, gap := range o.Unchecked {
		on := o.Targets[slices.IndexFunc(o.Targets, func(t *target.Target) bool { return t.Name == gap.Bundle })]
		mark(t.hidden, place{gap.File, gap.Object}, slices.Index(t.targets, on), len(t.targets))
		add(on, cell{objects: 1})
	}
	for i := range o.Verdicts {
		add(o.Verdicts[i].Target, t.cellOf(&o.Verdicts[i]))
	}
}

func (t *Tally) cellOf(v *request.Verdict) (found cell) {
	column := slices.Index(t.targets, v.Target)
	if v.Object.Object != nil {
		found.objects = 1
	}
	if v.Unchecked == "" {
		found.judged = found.objects
	} else {
		mark(t.hidden, place{v.Object.File, v.Object.Identity()}, column, len(t.targets))
	}
	for i := range v.Findings {
		f := &v.Findings[i]
		if f.Severity != result.Error {
			continue
		}
		key := cause{place{f.File, f.Object}, f.Rule, f.Path}
		mark(t.seen, key, column, len(t.targets))
		if f.Path == "apiVersion" {
			mark(t.hidden, key.place, column, len(t.targets))
		}
		// Helm and kustomize give all of a build or nothing.
		stopsBuild := v.Object.Object == nil && v.Object.Build != ""
		found.errors = append(found.errors, obstacle{result.Limit{Violation: f.Violation, Subject: subject(f)}, key, f.Silent, stopsBuild})
	}
	return found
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

func subject(finding *request.Finding) string {
	object := finding.Object
	if finding.Path == "apiVersion" {
		return cmp.Or(finding.Subject, object.APIVersion+" "+object.Kind)
	}
	for _, step := range slices.Backward(finding.Steps) {
		if key, isKey := step.Value.(ast.String); isKey {
			return cmp.Or(finding.Subject, string(key))
		}
	}
	return cmp.Or(finding.Subject, finding.Rule)
}

// common says whether the fault has nothing to do with the release: it names none, and shows wherever it could.
func (t *Tally) common(o obstacle) bool {
	if len(t.targets) < 2 || o.stopsBuild || o.Since != "" || o.Until != "" {
		return false
	}
	hidden := t.hidden[o.cause.place]
	for column, seen := range t.seen[o.cause] {
		if !seen && (hidden == nil || !hidden[column]) {
			return false
		}
	}
	return true
}
