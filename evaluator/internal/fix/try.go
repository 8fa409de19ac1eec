package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

// try makes those of the steps that do no harm, and gives each of the others its reason.
// It tries them all at once, and halves them only when it cannot tell which is to blame.
func (f *fixer) try(ctx context.Context, steps []*step) error {
	for {
		steps = slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.outcome.Reason != "" })
		if len(steps) == 0 {
			return nil
		}
		texts, fit := editAll(steps)
		if !fit {
			continue
		}
		next, err := f.evaluate(ctx, texts)
		if err != nil {
			return err
		}

		causes := causesOf(steps)
		harms := append(next.newErrors(f.current), changedBuilds(f.current.built, next.built, causes)...)
		if len(harms) == 0 {
			if harms, err = f.changedOutsideBuilds(ctx, texts, steps, causes); err != nil {
				return err
			}
		}
		switch {
		case len(harms) == 0:
			for in, text := range texts {
				in.setText(text)
			}
			f.current = next
			return nil
		case blame(harms, causes):
		case len(steps) == 1:
			steps[0].outcome.Reason = fmt.Sprintf("in %s, %s", harms[0].object.file, harms[0].reason)
		default:
			half := len(steps) / 2
			if err := f.try(ctx, steps[:half]); err != nil {
				return err
			}
			steps = steps[half:]
		}
	}
}

// causesOf gives the steps that change each judged object.
func causesOf(steps []*step) map[identity][]*step {
	causes := map[identity][]*step{}
	for _, s := range steps {
		for _, w := range s.needs {
			if id := identify(w.document); !slices.Contains(causes[id], s) {
				causes[id] = append(causes[id], s)
			}
		}
	}
	return causes
}

// blame refuses the steps that alone changed a harmed object, and reports whether there were any.
func blame(harms []harm, causes map[identity][]*step) bool {
	found := false
	for _, h := range harms {
		if steps := causes[h.object]; len(steps) == 1 && steps[0].outcome.Reason == "" {
			steps[0].outcome.Reason, found = h.reason, true
		}
	}
	return found
}

// editAll gives the texts that the steps make, or refuses the steps whose edits fail and reports false.
func editAll(steps []*step) (texts map[*file][]byte, fit bool) {
	byFile := map[*file][]*step{}
	var order []*file
	for _, s := range steps {
		for _, in := range s.touched() {
			if byFile[in] == nil {
				order = append(order, in)
			}
			byFile[in] = append(byFile[in], s)
		}
	}
	texts, fit = map[*file][]byte{}, true
	for _, in := range order {
		var err error
		if texts[in], err = in.edited(byFile[in]); err != nil {
			fit = false
			in.refuseMisfits(nil, byFile[in])
		}
	}
	return texts, fit
}

// refuseMisfits gives the steps that can be made together: the fitting ones, and as many of the others as may be.
func (f *file) refuseMisfits(fitting, others []*step) []*step {
	together := slices.Concat(fitting, others)
	switch _, err := f.edited(together); {
	case err == nil:
		return together
	case len(others) > 1:
		half := len(others) / 2
		return f.refuseMisfits(f.refuseMisfits(fitting, others[:half]), others[half:])
	case others[0].file == f:
		others[0].outcome.Reason = err.Error()
	default:
		others[0].outcome.Reason = fmt.Sprintf("%s would have to change too, but %v", f.path, err)
	}
	return fitting
}

func (s *step) touched() []*file {
	touched := []*file{s.file}
	for _, c := range s.patchEdits {
		if !slices.Contains(touched, c.file) {
			touched = append(touched, c.file)
		}
	}
	return touched
}

// edited gives the file's text with the steps' changes to it.
func (f *file) edited(steps []*step) ([]byte, error) {
	changes := map[int]edit.Change{}
	add := func(index int, change edit.Change) {
		if earlier := changes[index]; earlier != nil {
			changes[index] = func(object *edit.Node) { earlier(object); change(object) }
		} else {
			changes[index] = change
		}
	}
	for _, s := range steps {
		if s.file == f {
			add(s.index, s.mend.change)
		}
		for _, c := range s.patchEdits {
			for index := 0; c.file == f && index < len(f.documents); index++ {
				add(index, c.change)
			}
		}
	}
	return edit.Apply(f.text, changes)
}
