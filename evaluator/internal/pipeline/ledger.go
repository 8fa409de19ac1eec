package pipeline

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// ledger gathers what the workers find.
type ledger struct {
	job Job

	mutex sync.Mutex
	found result.Report
	// files holds hashes of names, which take less room in a tree of 100,000.
	files map[uint64]struct{}
	// rendered says of each object of a chart whether it is unchecked on some target, so that it counts once.
	rendered map[renderedObject]bool
	// passedOver holds the same for what a chart passes over.
	passedOver map[string]int
}

type renderedObject struct{ chart, file, kind, namespace, name string }

func newLedger(job Job) *ledger {
	l := &ledger{job: job, files: map[uint64]struct{}{}, rendered: map[renderedObject]bool{}, passedOver: map[string]int{}}
	for _, t := range job.Targets {
		l.found.Bundles = append(l.found.Bundles, t.Name)
		for _, notice := range t.Notices {
			if !slices.Contains(l.found.Notices, notice) {
				l.found.Notices = append(l.found.Notices, notice)
			}
		}
	}
	return l
}

func (l *ledger) opened(t *task, batch source.Batch) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, unchecked := range batch.Unchecked {
		for _, on := range t.targets {
			unchecked.Bundle = on.Name
			l.record(&Verdict{Unit: &t.unit, Target: on, Unchecked: new(unchecked)})
		}
	}
	if t.unit.Base {
		return
	}
	for _, file := range batch.Files {
		l.files[maphash.String(seed, file)] = struct{}{}
	}
	if t.unit.PerTarget {
		l.passedOver[t.unit.Path] = max(l.passedOver[t.unit.Path], batch.PassedOver)
	} else {
		l.found.Summary.PassedOver += batch.PassedOver
	}
}

func (l *ledger) judged(t *task, document *manifest.Document, outcomes []outcome) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	unchecked := false
	for _, o := range outcomes {
		unchecked = unchecked || o.unchecked != ""
		if len(o.findings) > 0 || o.unchecked != "" || l.job.Observe != nil {
			l.record(l.verdict(t, document, o))
		}
	}
	switch {
	case document.Object == nil || len(outcomes) == 0 || t.unit.Base:
		return
	case t.unit.PerTarget:
		id := document.Identity()
		key := renderedObject{t.unit.Path, document.File, id.Kind, id.Namespace, id.Name}
		l.rendered[key] = l.rendered[key] || unchecked
	default:
		l.count(unchecked)
	}
	if l.job.Progress != nil {
		l.job.Progress(l.found.Summary.Objects + len(l.rendered))
	}
}

func (l *ledger) judgedAgain(t *task, document *manifest.Document, o outcome) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	verdict := l.verdict(t, document, o)
	verdict.Again = true
	l.record(verdict)
}

func (l *ledger) count(unchecked bool) {
	l.found.Summary.Objects++
	if !unchecked {
		l.found.Summary.Judged++
	}
}

func (l *ledger) verdict(t *task, document *manifest.Document, o outcome) *Verdict {
	verdict := &Verdict{Unit: &t.unit, Target: o.target, Document: document}
	for _, finding := range o.findings {
		violation := finding.Violation(o.target.Name, document)
		if l.job.Keep == nil || l.job.Keep(&violation, &finding, document, o.target) {
			verdict.Findings, verdict.Violations = append(verdict.Findings, finding), append(verdict.Violations, violation)
		}
	}
	if o.unchecked != "" {
		verdict.Unchecked = &result.Unchecked{
			Bundle: o.target.Name, File: document.File, Line: document.Line,
			Object: document.Identity(), Reason: o.unchecked, NeedsCRD: o.needsCRD,
		}
	}
	return verdict
}

func (l *ledger) record(verdict *Verdict) {
	if l.job.Observe != nil {
		l.job.Observe(verdict)
	}
	// A base is not applied as it stands, so it is only observed.
	if verdict.Unit.Base {
		return
	}
	l.found.Violations = append(l.found.Violations, verdict.Violations...)
	if verdict.Unchecked != nil {
		l.found.Unchecked = append(l.found.Unchecked, *verdict.Unchecked)
	}
}

func (l *ledger) report() *result.Report {
	report := &l.found
	report.Summary.Files = len(l.files)
	for _, unchecked := range l.rendered {
		l.count(unchecked)
	}
	for _, count := range l.passedOver {
		report.Summary.PassedOver += count
	}
	report.Settle()
	report.Violations, report.Unchecked = foldRepeats(report.Violations), slices.Compact(report.Unchecked)
	report.Settle()
	return report
}

// foldRepeats keeps one of the violations that several overlays, or sets of values, make of the same text.
func foldRepeats(violations []result.Violation) []result.Violation {
	type cause struct {
		bundle, rule, file, path, message string
		line, column                      int
		object                            result.Object
	}
	seen := make(map[cause]bool, len(violations))
	return slices.DeleteFunc(violations, func(v result.Violation) bool {
		key := cause{bundle: v.Bundle, rule: v.Rule, file: v.File, path: v.Path, message: v.Message, line: v.Line, column: v.Column}
		if v.Line == 0 {
			key.object = v.Object
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
