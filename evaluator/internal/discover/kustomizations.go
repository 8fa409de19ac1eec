package discover

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// kustomizations is the graph of the kustomizations that were found, and of those that they refer to.
// All its keys are real paths.
type kustomizations struct {
	files *workspace.Workspace
	// found lists the folders that the walk came upon.
	found      []place
	kustomized map[string]bool
	// byFolder holds each *kustomize.Kustomization, or nil for a folder without one. Clusters are followed side by side.
	byFolder *sync.Map
	// built holds the folders and files that a planned build reads.
	built map[string]bool
	// roots are what the planned builds start from.
	roots []*kustomize.Kustomization
}

func indexKustomizations(t *walked, files *workspace.Workspace) kustomizations {
	g := kustomizations{
		files:      files,
		kustomized: map[string]bool{}, byFolder: &sync.Map{}, built: map[string]bool{},
	}
	for _, f := range t.kustomizations {
		dir := place{filepath.Dir(f.path), files.RealPath(filepath.Dir(f.path))}
		if !g.kustomized[dir.real] && g.at(dir.real) != nil {
			g.found, g.kustomized[dir.real] = append(g.found, dir), true
		}
	}
	return g
}

func (g *kustomizations) at(dir string) *kustomize.Kustomization {
	known, isKnown := g.byFolder.Load(dir)
	if !isKnown {
		known, _ = g.byFolder.LoadOrStore(dir, kustomize.Read(g.files, dir))
	}
	k, _ := known.(*kustomize.Kustomization)
	return k
}

// reach adds to the set the files and folders that building the kustomization reads.
func (g *kustomizations) reach(k *kustomize.Kustomization, set map[string]bool) map[string]bool {
	set[g.files.RealPath(k.File)] = true
	for _, file := range slices.Concat(k.Resources, k.Missing) {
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
	return g.built[f.real] && (!f.named || g.isKustomization(f))
}

// isKustomization is false for a Flux Kustomization, which may be saved under the same name.
func (g *kustomizations) isKustomization(f *file) bool {
	name := filepath.Base(f.path)
	if !render.IsKustomizationFile(name) {
		return false
	}
	k := g.at(g.files.RealPath(filepath.Dir(f.path)))
	return k != nil && filepath.Base(k.File) == name
}

// planKustomizations builds the outermost ones, but for those that Flux builds.
func (s *Tree) planKustomizations() {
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
				s.addKustomization(dir)
			}
		}
	}
	for _, dir := range s.found {
		switch k := s.at(dir.real); {
		case k.IsComponent && !s.built[dir.real]:
			s.addUnusedComponent(dir, k)
		case s.options.Bases && inner[dir.real] && !k.IsComponent && !outermost[dir.real]:
			s.addKustomization(dir)
			s.builds[len(s.builds)-1].Base = true
		}
	}
}

func (s *Tree) addKustomization(dir place) {
	b := s.kustomizeBuild(dir)
	root := s.at(dir.real)
	s.built[dir.real], s.roots = true, append(s.roots, root)
	s.reach(root, s.built)

	s.builds = append(s.builds, build{
		Build: render.Build{Path: dir.path, Row: dir.path, Cluster: s.clusterOf[dir.real], Load: func(ctx context.Context, env render.Environment) (render.Output, error) {
			output, err := b.Output(ctx, kustomize.Use{Skip: env.Skip})
			output.Label(dir.path, "kustomization "+dir.path)
			s.doubtUnused(&output, s.clusterOf[dir.real])
			return s.withoutIgnored(output), err
		}},
		uses: func(files []string) bool { return s.reads(root, files) },
		mayBeIndexed: func() bool {
			inputs := s.reach(root, map[string]bool{})
			return slices.ContainsFunc(s.walked.files, func(f *file) bool { return f.mayBeIndexed() && inputs[f.real] })
		},
	})
}

// kustomizeBuild gives the one build of a folder as it stands.
func (s *Tree) kustomizeBuild(dir place) *kustomize.Build {
	job := kustomize.Job{Dir: dir.path, Repository: s.repositoryOf(dir.real), Cluster: s.cluster()}
	s.unamended.LoadOrStore(dir.real, &kustomize.Build{Job: job, Host: s.options.Host})
	return s.plannedBuild(dir.real)
}

// plannedBuild is nil for a folder that kustomizeBuild has not been given.
func (s *Tree) plannedBuild(dir string) *kustomize.Build {
	known, _ := s.unamended.Load(dir)
	b, _ := known.(*kustomize.Build)
	return b
}

// reads reports whether a build reads any of the files, or would if they had not been deleted.
func (g *kustomizations) reads(root *kustomize.Kustomization, files []string) bool {
	inputs := g.reach(root, map[string]bool{})
	return slices.ContainsFunc(files, func(file string) bool {
		for path := file; path != filepath.Dir(path); path = filepath.Dir(path) {
			// A folder that is no kustomization is a chart, or a base that has lost its own.
			if inputs[path] && (path == file || g.at(path) == nil) {
				return true
			}
		}
		return false
	})
}

// repositoryOf gives the work tree around a real path, or else the widest folder around it that the user stands in
// or named.
func (s *Tree) repositoryOf(path string) string {
	widest := ""
	for _, root := range append([]place{{real: s.files.RealPath(".")}}, s.walked.roots...) {
		if workspace.Within(root.real, path) && (widest == "" || len(root.real) < len(widest)) {
			widest = root.real
		}
	}
	return cmp.Or(s.files.Repository(path), widest, path)
}

// addUnusedComponent leaves the component's resources to be checked as plain files.
func (s *Tree) addUnusedComponent(dir place, k *kustomize.Kustomization) {
	inputs := append([]string{s.files.RealPath(k.File)}, k.Inputs...)
	for _, input := range inputs {
		s.built[input] = true
	}
	file := filepath.Join(dir.path, filepath.Base(k.File))
	s.addNote(file, 0, "no kustomization here uses this component, so its patches are not applied", inputs...)
}

// addNote lists something as unchecked whenever one of the inputs, given by real paths, is of interest.
func (s *Tree) addNote(file string, line int, reason string, inputs ...string) {
	s.builds = append(s.builds, build{
		Build: render.Build{Path: file, Row: filepath.Dir(file), Load: func(context.Context, render.Environment) (render.Output, error) {
			var output render.Output
			output.Skip(file, line, reason)
			return s.withoutIgnored(output), nil
		}},
		uses: func(files []string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(inputs, file) })
		},
		mayBeIndexed: func() bool { return false },
	})
}

// Patch is a patch of a kustomization.
type Patch = kustomize.Patch

// PatchesFor gives the patches that may aim at a document of a plain file or a resource, in the builds that read its
// file. Their paths are absolute.
func (s *Tree) PatchesFor(d *manifest.Document) []Patch {
	file := s.files.RealPath(d.File)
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
			if k := s.at(path); k != nil && (k.IsComponent || s.reach(k, map[string]bool{})[file]) {
				patches = append(patches, k.PatchesFor(d.Identity())...)
			}
		}
	}
	slices.SortFunc(patches, func(a, b Patch) int {
		return cmp.Or(cmp.Compare(a.Kustomization, b.Kustomization), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(patches)
}
