package fix

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// findPatchEdits adds the changes to the object's patches, or refuses the step if one of them is out of reach.
func (f *fixer) findPatchEdits(ctx context.Context, s *step) error {
	document := s.file.documents[s.index]
	patches := f.current.tree.PatchesFor(document)

	if root := surroundingsOf(s.file.real); root != "" {
		surroundings, err := f.open(ctx, root)
		if err != nil {
			return err
		}
		for _, patch := range surroundings.PatchesFor(document) {
			if !slices.ContainsFunc(patches, func(seen discover.Patch) bool { return seen.Kustomization == patch.Kustomization }) {
				s.outcome.Reason = fmt.Sprintf("%s patches it, and would have to move too; run fix on a folder that holds both", relative(patch.Kustomization))
				return nil
			}
		}
	}

	follow := follower{mend: s.mend, names: []string{document.Text("metadata", "name")}}
	for _, w := range s.needs {
		follow.names = append(follow.names, w.document.Text("metadata", "name"))
	}
	add := func(path string, change edit.Change) {
		if in, err := f.files.open(relative(path)); err != nil {
			s.outcome.Reason = fmt.Sprintf("%s would have to change too, but %v", relative(path), err)
		} else {
			s.patchEdits = append(s.patchEdits, patchEdit{in, change})
		}
	}
	for _, patch := range patches {
		add(patch.Kustomization, follow.followKustomization)
		switch {
		case patch.File == "":
		case patch.HasTarget:
			add(patch.File, follow.movePatch)
		default:
			add(patch.File, follow.followPatch)
		}
	}
	// A kustomization can refer to an object without patching it.
	for _, w := range s.needs {
		if path := kustomizationIn(w.document.Build); isBuilt(w.document) && path != "" {
			add(path, follow.followKustomization)
		}
	}
	return nil
}

// surroundingsOf gives the tree in which overlays of a file may lie: its repository or, outside one, the widest of the
// working folder and the two above the file's kustomization. It gives "" where no kustomization could list the file.
func surroundingsOf(file string) string {
	repository, listing := workspace.Disk().Repository(file), ""
	for dir := filepath.Dir(file); listing == "" && dir != filepath.Dir(dir) && (repository == "" || workspace.Within(repository, dir)); dir = filepath.Dir(dir) {
		if kustomizationIn(dir) != "" {
			listing = dir
		}
	}
	if listing == "" {
		return ""
	}
	if repository != "" {
		return repository
	}
	// Overlays lie beside a base or beside its parent, but not in a folder that everybody shares.
	root := listing
	for range 2 {
		parent := filepath.Dir(root)
		if info, err := workspace.Disk().Stat(parent); err != nil || info.Mode()&fs.ModeSticky != 0 || parent == filepath.Dir(parent) {
			break
		}
		root = parent
	}
	if working := workspace.Disk().RealPath("."); workspace.Within(working, root) {
		return working
	}
	return root
}

// open reads a tree once, as it is stored.
func (f *fixer) open(ctx context.Context, root string) (*discover.Tree, error) {
	if f.surroundings[root] == nil {
		opened, err := f.openAround(ctx, root, nil)
		if err != nil {
			return nil, fmt.Errorf("look for overlays in %s: %w", relative(root), err)
		}
		f.surroundings[root] = opened
	}
	return f.surroundings[root], nil
}

// kustomizationIn gives the path of a folder's kustomization, or "".
func kustomizationIn(dir string) string {
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		if info, err := workspace.Disk().Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// relative writes a path from the working folder, if it lies below it.
func relative(path string) string {
	if short, err := filepath.Rel(workspace.Disk().RealPath("."), path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}
