// Package discover finds what there is to check under the user's paths, and gives it as builds.
package discover

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Options says what to read, and how to render the charts among it.
type Options struct {
	worker.Host
	// Target is the cluster that charts see where they are rendered once for all targets: under helmCharts, and to find
	// the Applications in them.
	Target *target.Target
	// Paths are files, folders, charts, and "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Values, Set and APIVersions are what Helm's flags of those names take. They apply to every chart.
	Values, Set, APIVersions []string
	// ReleaseName and Namespace are those of a chart that nothing in the tree installs. They may be empty.
	ReleaseName, Namespace string
	// Ignore leaves a file or folder out of a walk. It may be nil.
	Ignore func(path string, dir bool) bool
	// ValueSets gives the named sets of values to render a chart with, in place of its defaults alone. It may be nil.
	ValueSets func(chartPath string) []ValueSet
	// Roots are the clusters that the settings name.
	Roots []Root
	// Folders maps the URL of a source to the folder here that holds it.
	Folders map[string]string
	// Bases asks for each base of a kustomization to be built too, as a row of its own.
	Bases bool
	// Changed says that Paths are the files of a commit. The builds are then those of a walk of the whole repository
	// that use one of them.
	Changed bool
	// MayBeIndexed is false for a text that holds no object that others are judged by.
	MayBeIndexed func(text []byte) bool
}

// ValueSet is one way to install a chart.
type ValueSet struct {
	Name       string
	Files, Set []string
	// ReleaseName and Namespace may be empty.
	ReleaseName, Namespace string
}

// Tree is the work that a set of paths holds.
type Tree struct {
	options Options
	texts   store
	walked  *walked
	kustomizations
	cluster func() helm.Cluster
	// charts are those of the walk, each as it would be installed by hand.
	charts []*helm.Chart
	// unamended holds the *kustomize.Build of each kustomization as it stands, by its folder.
	unamended sync.Map
	// naming holds the answers of filesNaming.
	naming sync.Map
	// clusterOf names the cluster that a kustomization is the root of. isAnchored says that Flux has a root in the tree.
	clusterOf  map[string]string
	isAnchored bool
	// builtIn holds surroundings.builtBeside by the real path of the folder.
	builtIn map[string]func() map[[2]string]bool

	// builds and plain are the work; otherBuilds and otherPlain are what Changed leaves out.
	builds, otherBuilds []build
	plain, otherPlain   []*file
}

// build is a chart or a kustomization.
type build struct {
	render.Build
	// uses reports whether the build reads any of the files, given by their real paths.
	uses func(files []string) bool
	// mayBeIndexed is false where the text of its files rules out a CRD.
	mayBeIndexed func() bool
}

// A program that links this package becomes a worker here, once every renderer has defined its task.
func init() { worker.Serve() }

// Open finds and reads the files under the paths. The caller must close the Tree.
func Open(ctx context.Context, options Options) (*Tree, error) {
	if options.Ignore == nil {
		options.Ignore = func(string, bool) bool { return false }
	}
	s := &Tree{options: options, clusterOf: map[string]string{}}
	if err := s.plan(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Tree) plan(ctx context.Context) (err error) {
	paths := s.options.Paths
	if s.options.Changed {
		if paths, err = s.wholeRepository(); err != nil {
			return err
		}
	}
	if s.walked, err = walk(ctx, s.options.Files, paths, s.options.Stdin, s.options.Ignore); err != nil {
		return err
	}
	if err := scanAll(ctx, s.walked.files, &s.texts, &s.options); err != nil {
		return err
	}
	s.kustomizations = indexKustomizations(s.walked, s.options.Files)
	s.cluster = sync.OnceValue(func() helm.Cluster { return helm.ClusterOf(s.options.Target, s.options.APIVersions) })
	if err := s.prepareCharts(); err != nil {
		return err
	}
	if err := s.planFleets(ctx); err != nil {
		return err
	}
	s.planKustomizations()
	s.planCharts(ctx)
	s.planRemarks()
	s.indexBuiltFolders()
	s.plain = slices.DeleteFunc(slices.Clone(s.walked.files), s.isSpokenFor)
	if s.options.Changed {
		s.keepChanged()
	}
	return nil
}

// wholeRepository gives the path from the working directory to the top of its work tree.
func (s *Tree) wholeRepository() ([]string, error) {
	dir := s.options.Files.RealPath(".")
	root, err := filepath.Rel(dir, cmp.Or(s.options.Files.Repository(dir), dir))
	return []string{root}, err
}

func (s *Tree) keepChanged() {
	changed, isChanged := make([]string, len(s.options.Paths)), map[string]bool{}
	for i, path := range s.options.Paths {
		changed[i] = s.options.Files.RealPath(path)
		isChanged[changed[i]] = true
	}
	s.builds, s.otherBuilds = partition(s.builds, func(b build) bool { return b.uses(changed) })
	s.plain, s.otherPlain = partition(s.plain, func(f *file) bool { return isChanged[f.real] })
}

func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// BuildsUsing gives the charts and kustomizations that read any of the files, given by their real paths.
func (s *Tree) BuildsUsing(files []string) (builds []render.Build) {
	for _, b := range s.builds {
		if b.uses(files) {
			builds = append(builds, b.Build)
		}
	}
	return builds
}

// Builds gives the work. It may be called again.
func (s *Tree) Builds() render.Builds {
	return s.stream(s.builds, s.plain)
}

// Nearby gives the builds that Options.Changed leaves out and that may hold what others are judged by.
func (s *Tree) Nearby() render.Builds {
	builds, _ := partition(s.otherBuilds, func(b build) bool { return b.mayBeIndexed() })
	plain, _ := partition(s.otherPlain, func(f *file) bool { return f.mayBeIndexed() })
	return s.stream(builds, plain)
}

func (s *Tree) stream(builds []build, plain []*file) render.Builds {
	return func(yield func(render.Build, error) bool) {
		for _, b := range builds {
			if !yield(b.Build, nil) {
				return
			}
		}
		for _, f := range plain {
			if !s.plainBuilds(f, yield) {
				return
			}
		}
	}
}

// withoutIgnored leaves out what the user ignores, which a build reads all the same.
func (s *Tree) withoutIgnored(output render.Output) render.Output {
	kept := render.Output{Incomplete: output.Incomplete, Basis: output.Basis, PassedOver: output.PassedOver}
	for _, d := range output.Documents {
		if !s.options.Ignore(d.File, false) {
			kept.Documents, kept.Files = append(kept.Documents, d), append(kept.Files, d.File)
		}
	}
	for _, skipped := range output.Unchecked {
		if !s.options.Ignore(skipped.File, false) {
			kept.Unchecked = append(kept.Unchecked, skipped)
		}
	}
	slices.Sort(kept.Files)
	kept.Files = slices.Compact(kept.Files)
	return kept
}

// Close removes the temporary files. No build may be loaded after it.
func (s *Tree) Close() error {
	return s.texts.Close()
}

// planRemarks lists what the walk did not read.
func (s *Tree) planRemarks() {
	for _, r := range s.walked.remarks {
		if r.isUnchecked {
			s.addNote(r.path, 0, r.reason, r.real)
			continue
		}
		s.builds = append(s.builds, build{
			Build: render.Build{Path: r.path, Row: filepath.Dir(r.path), SkipIndex: true, Size: 1, Load: passingOver(r.path, r.reason)},
			uses:  func([]string) bool { return false }, mayBeIndexed: func() bool { return false },
		})
	}
}

func passingOver(path, reason string) func(context.Context, render.Environment) (render.Output, error) {
	return func(context.Context, render.Environment) (output render.Output, _ error) {
		output.PassOver(path, 0, reason)
		return output, nil
	}
}

// anyWithin reports whether one of the files is, or lies below, one of the inputs. All are real paths.
func anyWithin(inputs, files []string) bool {
	return slices.ContainsFunc(inputs, func(input string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return workspace.Within(input, file) })
	})
}
