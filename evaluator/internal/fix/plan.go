package fix

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// step is one mend of one object in its file, with all that has to change together with it.
type step struct {
	outcome Outcome
	mend    mend
	// file and index tell the document. file is nil if there is none to edit.
	file  *file
	index int

	needs []need
	// patchEdits are the changes to the files of its patches.
	patchEdits []patchEdit
}

type patchEdit struct {
	file   *file
	change edit.Change
}

// stepKey is the same for a step in every round.
type stepKey struct {
	file  *file
	index int
	mend  string
	// unplaced is set where there is no document to edit.
	unplaced identity
}

// plan gives the steps that the evaluation asks for and that have not been considered yet. Some are refused already.
func (f *fixer) plan(ctx context.Context) ([]*step, error) {
	var steps []*step
	fresh := map[stepKey]*step{}
	for _, w := range f.current.sortedNeeds() {
		places, obstacle := f.place(w)
		for _, key := range places {
			if f.considered[key] {
				continue
			}
			if fresh[key] == nil {
				fresh[key] = newStep(key, w, obstacle)
				steps = append(steps, fresh[key])
			}
			fresh[key].needs = append(fresh[key].needs, w)
		}
	}
	for key := range fresh {
		f.considered[key] = true
	}

	var needed []*step
	for _, s := range steps {
		changes := f.prepare(s)
		if s.outcome.Reason == "" && changes && s.mend.name == moveAPI {
			if err := f.findPatchEdits(ctx, s); err != nil {
				return nil, err
			}
		}
		if s.outcome.Reason != "" || changes {
			needed = append(needed, s)
		}
	}
	return needed, nil
}

func newStep(key stepKey, w need, obstacle string) *step {
	document := w.document
	if key.file != nil {
		document = key.file.original[key.index]
	}
	return &step{
		file: key.file, index: key.index,
		mend:    mend{name: w.mend, kind: w.document.Text("kind"), from: w.document.Text("apiVersion")},
		outcome: Outcome{File: w.document.File, Line: document.Line, Object: document.Identity(), Reason: obstacle},
	}
}

// place finds the documents that a finding's object came from, or says why there is none to edit.
func (f *fixer) place(w need) (keys []stepKey, obstacle string) {
	unplaced := identify(w.document)
	unplaced.build = ""
	nowhere := []stepKey{{mend: w.mend, unplaced: unplaced}}
	switch {
	case w.mend == "":
		return nowhere, fmt.Sprintf("%s has no version to move it to; %s", w.target.Title, w.advice)
	case w.document.Rendered:
		return nowhere, "it is part of a chart, and fix does not write to charts"
	}
	in, err := f.files.open(w.document.File)
	if err != nil {
		return nowhere, err.Error()
	}
	for _, index := range in.find(w.document) {
		keys = append(keys, stepKey{file: in, index: index, mend: w.mend})
	}
	if keys == nil {
		return nowhere, "its file does not hold it as plain YAML: a template or a patch has a hand in it"
	}
	return keys, ""
}

// prepare settles what a step is to do and tries it on plain copies. It reports whether the object would change.
func (f *fixer) prepare(s *step) bool {
	if s.mend.name == moveAPI {
		f.chooseVersion(s)
	}
	s.outcome.Change = s.mend.String()
	if s.outcome.Reason != "" {
		return false
	}
	s.mend.selectorIsBuilt = !slices.ContainsFunc(s.needs, func(w need) bool {
		return !isBuilt(w.document) || w.document.Get(manifest.NewPath("spec", "selector")) == nil
	})

	// What is judged is what counts: a patch may supply what its base lacks.
	var tried []*manifest.Document
	changes := false
	for _, w := range s.needs {
		if slices.Contains(tried, w.document) {
			continue
		}
		tried = append(tried, w.document)
		object := edit.Plain(w.document)
		trial := s.mend.run(object)
		if trial.obstacle != "" {
			s.outcome.Reason = trial.obstacle
			return false
		}
		s.outcome.Notes = trial.notes
		changes = changes || !reflect.DeepEqual(object.Value(), any(w.document.Unstructured()))
	}
	return changes
}

// chooseVersion takes the newest replacement that every target of the object serves.
func (f *fixer) chooseVersion(s *step) {
	m := &s.mend
	var targets []*target.Target
	for _, w := range s.needs {
		targets = append(targets, f.current.targets[identify(w.document)]...)
	}
	slices.SortStableFunc(targets, func(a, b *target.Target) int { return a.Minor - b.Minor })

	var lacking *target.Target
	for _, w := range s.needs {
		to := w.target.APIs[m.from][m.kind].Replacement
		at := slices.IndexFunc(targets, func(t *target.Target) bool {
			api := t.APIs[to][m.kind]
			return api == nil || api.State != target.Served
		})
		if at < 0 {
			m.to, m.target = to, w.target
			return
		}
		if lacking == nil {
			m.to, m.target, lacking = to, w.target, targets[at]
		}
	}
	if s.outcome.Reason == "" {
		s.outcome.Reason = fmt.Sprintf("%s does not serve %s; run fix again once that target is gone", lacking.Name, m.to)
	}
}
