package fix

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// built holds the objects of kustomizations. A document without an object stands for a failure to build.
type built map[identity]*manifest.Document

// changedBuilds holds each kustomization to giving what it gave before, but for the mends themselves.
// That shows a patch that no longer applies, or no longer fits.
func changedBuilds(before, after built, causes map[identity][]*step) []harm {
	var harms []harm
	for _, id := range slices.SortedFunc(maps.Keys(after), identity.compare) {
		if after[id].Object == nil && before[id] == nil {
			harms = append(harms, harm{id, "the " + id.build + " would no longer build"})
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(before), identity.compare) {
		if before[id].Object == nil {
			continue
		}
		if after[id] == nil {
			// Another object's mend may be why, so this one is not blamed.
			harms = append(harms, harm{identity{file: id.file}, fmt.Sprintf("the %s would no longer give %s %s", id.build, id.kind, id.name)})
			continue
		}
		want, got := edit.Plain(before[id]), edit.Plain(after[id])
		for _, s := range causes[id] {
			whole := s.mend
			whole.selectorIsBuilt = false
			whole.change(want)
			// A workload's default labels are its template's, which a patch may have added to. Nothing selects by them.
			want.Get("metadata").Remove("labels")
			got.Get("metadata").Remove("labels")
		}
		if path, differs := difference(want.Value(), got.Value()); differs {
			harms = append(harms, harm{id, fmt.Sprintf("the %s would give %s %s another %s", id.build, id.kind, id.name, path)})
		}
	}
	return harms
}

// changedOutsideBuilds does the same for the kustomizations that read the texts' files, but lie outside the user's paths.
// It adds their objects to the causes.
func (f *fixer) changedOutsideBuilds(ctx context.Context, texts map[*file][]byte, steps []*step, causes map[identity][]*step) ([]harm, error) {
	edited := map[string][]string{}
	for in := range texts {
		if root := surroundingsOf(in.real); root != "" {
			edited[root] = append(edited[root], in.real)
		}
	}
	before, after := built{}, built{}
	for root, files := range edited {
		around, err := f.open(ctx, root)
		if err != nil {
			return nil, err
		}
		if len(f.outsideBuilds(around, files)) == 0 {
			continue
		}
		if err := f.buildOutside(ctx, root, files, nil, before); err != nil {
			return nil, err
		}
		if err := f.buildOutside(ctx, root, files, texts, after); err != nil {
			return nil, err
		}
	}

	byDocument := map[stepKey][]*step{}
	for _, s := range steps {
		key := stepKey{file: s.file, index: s.index}
		byDocument[key] = append(byDocument[key], s)
	}
	for id, document := range before {
		if in := f.files[workspace.Disk().RealPath(document.File)]; in != nil && document.Object != nil {
			for _, index := range in.find(document) {
				causes[id] = append(causes[id], byDocument[stepKey{file: in, index: index}]...)
			}
		}
	}
	return changedBuilds(before, after, causes), nil
}

func (f *fixer) outsideBuilds(around *discover.Tree, files []string) []render.Build {
	inside := map[string]bool{}
	for _, build := range f.current.tree.BuildsUsing(files) {
		inside[workspace.Disk().RealPath(build.Path)] = true
	}
	return slices.DeleteFunc(around.BuildsUsing(files), func(build render.Build) bool {
		return build.PerTarget || inside[workspace.Disk().RealPath(build.Path)]
	})
}

func (f *fixer) buildOutside(ctx context.Context, root string, files []string, texts map[*file][]byte, into built) error {
	around, err := f.openAround(ctx, relative(root), f.overlay(texts))
	if err != nil {
		return err
	}
	for _, build := range f.outsideBuilds(around, files) {
		batch, err := build.Load(ctx, render.Environment{})
		if err != nil {
			return err
		}
		for _, document := range batch.Documents {
			into[identify(document)] = document
		}
	}
	return nil
}

// difference gives the first path at which two values differ.
func difference(a, b any) (path string, differs bool) {
	left, isMap := a.(map[string]any)
	right, bothAreMaps := b.(map[string]any)
	if !isMap || !bothAreMaps {
		return "", !reflect.DeepEqual(a, b)
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(left)), maps.Keys(right))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if below, differs := difference(left[key], right[key]); differs && below != "" {
			return key + "." + below, true
		} else if differs {
			return key, true
		}
	}
	return "", false
}
