package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/rewrite"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Outcome is what became of one mend.
type Outcome struct {
	File   string
	Line   int
	Object result.Object
	// Change says what the mend does. It is empty where there is none.
	Change string
	Notes  []string
	// Reason says why the mend was not made. It is empty if it was.
	Reason string
}

// File is a file that the mends change.
type File struct {
	Path string
	// Diff is empty if it would show a Secret.
	Diff      string
	Generated bool
}

// Result holds the mended files in memory.
type Result struct {
	Outcomes []Outcome
	Files    []File
	// Report is the evaluation of the mended files.
	Report *result.Report

	changed []rewrite.File
}

// Write stores the mended files, all of them or none.
func (r *Result) Write() error {
	return rewrite.All(r.changed)
}

type fixer struct {
	session *session.Session
	files   files
	// current is the evaluation of the files with the mends made so far.
	current      *evaluation
	considered   map[stepKey]bool
	surroundings map[string]*discover.Tree
}

// Run mends what can be mended without harm. It writes nothing.
func Run(ctx context.Context, s *session.Session) (*Result, error) {
	f := &fixer{session: s, files: files{}, considered: map[stepKey]bool{}, surroundings: map[string]*discover.Tree{}}
	var err error
	if f.current, err = f.evaluate(ctx, nil); err != nil {
		return nil, err
	}

	// One mend can bring to light the need for another, which a second run would otherwise find.
	var all []*step
	for {
		steps, err := f.plan(ctx)
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 {
			return f.result(all), nil
		}
		if err := f.try(ctx, steps); err != nil {
			return nil, err
		}
		all = append(all, steps...)
	}
}

// evaluate checks the files as they are so far, with further texts in the place of some.
func (f *fixer) evaluate(ctx context.Context, texts map[*file][]byte) (*evaluation, error) {
	reading := f.session.Reading
	reading.Files = workspace.Disk().WithEdits(f.overlay(texts))
	tree, outcomes, err := f.session.Creates(ctx, reading)
	if err != nil {
		return nil, err
	}
	e, run := newEvaluation(tree), f.session.NewRun()
	for outcome, err := range outcomes {
		if err != nil {
			return nil, err
		}
		Mark(outcome)
		run.Record(outcome)
		for i := range outcome.Verdicts {
			e.add(&outcome.Verdicts[i])
		}
	}
	e.report, _ = run.Finish()
	return e, session.NeedManifest(e.report, reading.Paths)
}

// openAround reads a folder that may be wider than the user's paths.
func (f *fixer) openAround(ctx context.Context, folder string, overlay map[string][]byte) (*discover.Tree, error) {
	host := f.session.Reading.Host
	host.Files = workspace.Disk().WithEdits(overlay)
	return f.session.Open(ctx, discover.Options{Host: host, Paths: []string{folder}})
}

// Mark says of each finding whether there is a mend for it.
func Mark(o *request.Outcome) {
	for _, v := range o.Verdicts {
		for i := range v.Findings {
			v.Findings[i].Fixable = v.Operation != request.Existing && canMend(v.Findings[i].Mend, v.Object, v.Target)
		}
	}
}

func (f *fixer) overlay(texts map[*file][]byte) map[string][]byte {
	overlay := map[string][]byte{}
	for _, in := range f.files {
		if text, isEdited := texts[in]; isEdited {
			overlay[in.real] = in.encoding.Encode(text)
		} else if in.isChanged() {
			overlay[in.real] = in.encoding.Encode(in.text)
		}
	}
	return overlay
}

func (f *fixer) result(steps []*step) *Result {
	r := &Result{Report: f.current.report}
	for _, s := range steps {
		if s.outcome.Reason != "" {
			s.outcome.Notes = nil
		}
		r.Outcomes = append(r.Outcomes, s.outcome)
	}
	slices.SortStableFunc(r.Outcomes, func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, in := range slices.SortedFunc(maps.Values(f.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) }) {
		if in.isChanged() {
			r.changed = append(r.changed, rewrite.File{Name: in.path, Path: in.real, Old: in.stored, New: in.encoding.Encode(in.text)})
			r.Files = append(r.Files, File{Path: in.path, Diff: in.diff(), Generated: in.isGenerated()})
		}
	}
	return r
}
