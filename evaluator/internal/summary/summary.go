// Package summary gathers outcomes into a report.
package summary

import (
	"hash/maphash"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Summary is for one goroutine at a time.
type Summary struct {
	// Counted, if set, holds the targets that say whether an object was judged. Otherwise all do.
	Counted []*target.Target
	// IsDiff asks for the list of changes.
	IsDiff bool

	shown, hidden result.Report
	// files holds hashes of names, which take less room in a tree of 100,000.
	files map[uint64]struct{}
	// recurring says of each object that comes once for each target whether it is unchecked on any.
	recurring map[uint64]bool
	changes   changes
}

// New starts the summary of a run on the targets.
func New(targets []*target.Target) *Summary {
	s := &Summary{files: map[uint64]struct{}{}, recurring: map[uint64]bool{}}
	for _, t := range targets {
		s.shown.Bundles = append(s.shown.Bundles, t.Name)
		for _, notice := range t.Notices {
			if !slices.Contains(s.shown.Notices, notice) {
				s.shown.Notices = append(s.shown.Notices, notice)
			}
		}
	}
	return s
}

var seed = maphash.MakeSeed()

// Add takes an outcome that has been filtered.
func (s *Summary) Add(o *request.Outcome) {
	// A base is not applied as it stands.
	if o.Build.Base {
		return
	}
	var clusters []string
	if o.Build.Cluster != "" {
		clusters = []string{o.Build.Cluster}
	}
	for _, file := range o.Files {
		s.files[maphash.String(seed, file)] = struct{}{}
	}
	s.shown.PassedOver = append(s.shown.PassedOver, o.PassedOver...)
	addGaps(&s.shown, clusters, o.Unchecked...)
	addGaps(&s.hidden, clusters, o.Accepted...)

	isUnchecked := false
	for i := range o.Verdicts {
		v := &o.Verdicts[i]
		addFindings(&s.shown, clusters, v.Findings)
		addFindings(&s.hidden, clusters, v.Suppressed)
		if v.UncheckedSuppressed {
			addGaps(&s.hidden, clusters, v.Gap())
		} else if v.Unchecked != "" {
			addGaps(&s.shown, clusters, v.Gap())
		}
		if s.IsDiff {
			s.changes.add(v, clusters)
		}
		isUnchecked = isUnchecked || v.Unchecked != "" && (s.Counted == nil || slices.Contains(s.Counted, v.Target))
		if i+1 == len(o.Verdicts) || o.Verdicts[i+1].Object != v.Object {
			s.count(o.Build, v, isUnchecked)
			isUnchecked = false
		}
	}
}

func addGaps(to *result.Report, clusters []string, gaps ...result.Unchecked) {
	for _, gap := range gaps {
		gap.Clusters = clusters
		to.Unchecked = append(to.Unchecked, gap)
	}
}

func addFindings(to *result.Report, clusters []string, findings []request.Finding) {
	for i := range findings {
		violation := findings[i].Violation
		violation.Clusters = clusters
		to.Violations = append(to.Violations, violation)
	}
}

func (s *Summary) count(build *render.Build, v *request.Verdict, isUnchecked bool) {
	switch d := v.Object; {
	case d.Object == nil:
	case build.PerTarget || s.IsDiff:
		id := d.Identity()
		key := maphash.Comparable(seed, [...]string{build.Cluster, build.Path, build.Owner, d.File, id.Kind, id.Namespace, id.Name})
		s.recurring[key] = s.recurring[key] || isUnchecked
	case isUnchecked:
		s.shown.Summary.NotJudged++
	default:
		s.shown.Summary.Judged++
	}
}

// Objects counts those so far.
func (s *Summary) Objects() int {
	return s.shown.Summary.Judged + s.shown.Summary.NotJudged + len(s.recurring)
}

// Reports ends the summary. It gives what is shown, and what was suppressed as a report of its own.
func (s *Summary) Reports() (shown, hidden *result.Report) {
	counts := &s.shown.Summary
	counts.Files, counts.Objects = len(s.files), s.Objects()
	for _, isUnchecked := range s.recurring {
		if isUnchecked {
			counts.NotJudged++
		}
	}
	counts.Judged = counts.Objects - counts.NotJudged
	if s.IsDiff {
		s.shown.Changes = s.changes.list()
	}
	for _, report := range []*result.Report{&s.shown, &s.hidden} {
		report.Settle()
		report.Violations, report.Unchecked = foldViolations(report.Violations), foldGaps(report.Unchecked)
		report.PassedOver = slices.Compact(report.PassedOver)
		report.Settle()
	}
	counts.PassedOver, counts.Suppressed = len(s.shown.PassedOver), len(s.hidden.Violations)+len(s.hidden.Unchecked)
	return &s.shown, &s.hidden
}

// foldViolations keeps one of those that several overlays, sets of values or clusters make of the same text.
func foldViolations(violations []result.Violation) []result.Violation {
	type cause struct {
		bundle, rule, file, path, message string
		severity                          result.Severity
		line, column                      int
		object                            result.Object
	}
	return fold(violations, func(v *result.Violation) (cause, *[]string) {
		key := cause{bundle: v.Bundle, rule: v.Rule, file: v.File, path: v.Path, message: v.Message, severity: v.Severity, line: v.Line, column: v.Column}
		if key.object.Kind = v.Object.Kind; v.Line == 0 {
			key.object = v.Object
		}
		return key, &v.Clusters
	})
}

func foldGaps(gaps []result.Unchecked) []result.Unchecked {
	type cause struct {
		bundle, file, reason string
		line                 int
		object               result.Object
	}
	return fold(gaps, func(g *result.Unchecked) (cause, *[]string) {
		return cause{g.Bundle, g.File, g.Reason, g.Line, g.Object}, &g.Clusters
	})
}

// fold keeps the first item of each key, and gives it the clusters of all.
func fold[T any, K comparable](items []T, describe func(*T) (key K, clusters *[]string)) []T {
	first, kept := make(map[K]int, len(items)), items[:0]
	for _, item := range items {
		key, more := describe(&item)
		at, isRepeat := first[key]
		if !isRepeat {
			first[key], kept = len(kept), append(kept, item)
		} else if len(*more) > 0 {
			_, clusters := describe(&kept[at])
			*clusters = slices.Compact(slices.Sorted(slices.Values(slices.Concat(*clusters, *more))))
		}
	}
	return kept
}
