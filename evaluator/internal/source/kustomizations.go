package source

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
)

// kustomizations is the graph of the kustomizations that were found, and of those that they refer to.
// All its keys are real paths.
type kustomizations struct {
	overlay render.Overlay
	// found lists the folders that the walk came upon.
	found      []place
	kustomized map[string]bool
	byFolder   map[string]*kustomize.Kustomization
	// built holds the folders and files that a planned build reads.
	built map[string]bool
	// roots are what the planned builds start from.
	roots []*kustomize.Kustomization
}

func indexKustomizations(t *tree, overlay render.Overlay) kustomizations {
	g := kustomizations{
		overlay:    overlay,
		kustomized: map[string]bool{}, byFolder: map[string]*kustomize.Kustomization{}, built: map[string]bool{},
	}
	for _, f := range t.kustomizations {
		dir := place{filepath.Dir(f.path), render.RealPath(filepath.Dir(f.path))}
		if !g.kustomized[dir.real] && g.at(dir.real) != nil {
			g.found, g.kustomized[dir.real] = append(g.found, dir), true
		}
	}
	return g
}

func (g *kustomizations) at(dir string) *kustomize.Kustomization {
	if _, known := g.byFolder[dir]; !known {
		g.byFolder[dir] = kustomize.Read(g.overlay, dir)
	}
	return g.byFolder[dir]
}

// reach adds to the set the files and folders that building the kustomization reads.
func (g *kustomizations) reach(k *kustomize.Kustomization, set map[string]bool) map[string]bool {
	set[render.RealPath(k.File)] = true
	for _, file := range k.Resources {
		set[file] = true
	}
	for _, path := range slices.Concat(k.Bases, k.Components, k.Inputs) {
		if !set[path] {
			set[path] = true
			if inner := g.at(path); inner != nil {
				g.reach(inner, set)
			}
		}
	}
	return set
}

// isSpokenFor reports whether a file is left to a build. One that is named outright is also judged as it stands.
func (g *kustomizations) isSpokenFor(f *file) bool {
	return g.built[f.real] && (!f.named || render.IsKustomizationFile(filepath.Base(f.path)) && !f.mayBeFlux)
}

// planKustomizations builds the outermost ones, but for those that Flux builds.
func (s *Source) planKustomizations() {
	inner := map[string]bool{}
	for _, dir := range s.found {
		if k := s.at(dir.real); !k.IsComponent {
			s.reach(k, inner)
		}
	}
	// The second round takes one of each cycle, in which none is outermost, so that kustomize reports it.
	outermost := map[string]bool{}
	for _, isCycle := range []bool{false, true} {
		for _, dir := range s.found {
			if !s.at(dir.real).IsComponent && !s.built[dir.real] && inner[dir.real] == isCycle {
				outermost[dir.real] = true
				s.addKustomization(&kustomize.Build{Dir: dir.path}, dir.path, "kustomization "+dir.path)
			}
		}
	}
	for _, dir := range s.found {
		switch k := s.at(dir.real); {
		case k.IsComponent && !s.built[dir.real]:
			s.addUnusedComponent(dir, k)
		case s.options.Bases && inner[dir.real] && !k.IsComponent && !outermost[dir.real]:
			s.addKustomization(&kustomize.Build{Dir: dir.path}, dir.path, "kustomization "+dir.path)
			s.builds[len(s.builds)-1].Base = true
		}
	}
}

// addKustomization takes, besides the build, the real paths of other files that its outcome depends on.
func (s *Source) addKustomization(b *kustomize.Build, name, origin string, others ...string) {
	dir := render.RealPath(b.Dir)
	b.Repository, b.Overlay = s.repositoryOf(dir), s.overlay
	root := b.Root()
	s.built[dir], s.roots = true, append(s.roots, root)
	s.reach(root, s.built)

	s.builds = append(s.builds, build{
		Unit: Unit{Path: b.Dir, Row: b.Dir, Load: func(ctx context.Context, _ Environment) (Batch, error) {
			output, err := b.Output(ctx)
			output.Label(name, origin)
			return s.batchOf(output), err
		}},
		uses: func(files []string) bool {
			inputs := s.reach(root, map[string]bool{})
			return slices.ContainsFunc(files, func(file string) bool { return inputs[file] || slices.Contains(others, file) })
		},
		mayDefine: func() bool {
			inputs := s.reach(root, map[string]bool{})
			return slices.ContainsFunc(s.tree.files, func(f *file) bool { return f.mayDefine && inputs[f.real] })
		},
	})
}

// repositoryOf gives the work tree around a real path, or else the widest folder around it that the user stands in
// or named.
func (s *Source) repositoryOf(path string) string {
	widest := ""
	for _, root := range append([]place{{real: render.RealPath(".")}}, s.tree.roots...) {
		if render.Within(root.real, path) && (widest == "" || len(root.real) < len(widest)) {
			widest = root.real
		}
	}
	return cmp.Or(repositoryRoot(path), widest, path)
}

// addUnusedComponent leaves the component's resources to be checked as plain files.
func (s *Source) addUnusedComponent(dir place, k *kustomize.Kustomization) {
	inputs := append([]string{render.RealPath(k.File)}, k.Inputs...)
	for _, input := range inputs {
		s.built[input] = true
	}
	file := filepath.Join(dir.path, filepath.Base(k.File))
	s.addNote(file, 0, "no kustomization here uses this component, so its patches are not applied", inputs...)
}

// addNote lists something as unchecked whenever one of the inputs, given by real paths, is of interest.
func (s *Source) addNote(file string, line int, reason string, inputs ...string) {
	s.builds = append(s.builds, build{
		Unit: Unit{Path: file, Row: filepath.Dir(file), Load: func(context.Context, Environment) (Batch, error) {
			var output render.Output
			output.Skip(file, line, reason)
			return s.batchOf(output), nil
		}},
		uses: func(files []string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(inputs, file) })
		},
		mayDefine: func() bool { return false },
	})
}

// Patch is a patch of a kustomization.
type Patch = kustomize.Patch

// PatchesFor gives the patches that may aim at a document of a plain file or a resource, in the builds that read its
// file. Their paths are absolute. It must not be called from several goroutines at once.
func (s *Source) PatchesFor(d *manifest.Document) []Patch {
	file := render.RealPath(d.File)
	if !s.built[file] {
		return nil
	}
	var patches []Patch
	for _, root := range s.roots {
		inputs := s.reach(root, map[string]bool{})
		if !inputs[file] {
			continue
		}
		patches = append(patches, root.PatchesFor(d.Identity())...)
		for path := range inputs {
			// A base that does not hold the file patches only objects of its own; a component patches its user's too.
			if k := s.byFolder[path]; k != nil && (k.IsComponent || s.reach(k, map[string]bool{})[file]) {
				patches = append(patches, k.PatchesFor(d.Identity())...)
			}
		}
	}
	slices.SortFunc(patches, func(a, b Patch) int {
		return cmp.Or(cmp.Compare(a.Kustomization, b.Kustomization), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(patches)
}
