package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// Options says what to read, and how to render the charts among it.
type Options struct {
	// Paths are files, folders, charts, and "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Values, Set and APIVersions are what Helm's flags of those names take. They apply to every chart.
	Values, Set, APIVersions []string
	// Ignore leaves a file or folder out of a walk. It may be nil.
	Ignore func(path string, dir bool) bool
	// ValueSets gives the named sets of values to render a chart with, in place of its defaults alone. It may be nil.
	ValueSets func(chartPath string) []ValueSet
	// Bases asks for each base of a kustomization to be built too, as a row of its own.
	Bases bool
	// Changed says that Paths are the files of a commit. The units are then those of a walk of the whole repository
	// that use one of them.
	Changed bool
	// Overlay takes the place of existing files, but for those of charts: stored bytes by real paths.
	Overlay map[string][]byte
}

// ValueSet is one way to install a chart.
type ValueSet struct {
	Name       string
	Files, Set []string
}

// Source is the work that a set of paths holds.
type Source struct {
	options Options
	texts   store
	tree    *tree
	kustomizations
	// checkout is nil but for a revision.
	checkout *checkout

	// builds and plain are the work; otherBuilds and otherPlain are what Changed leaves out.
	builds, otherBuilds []build
	plain, otherPlain   []*file
}

// build is a chart or a kustomization.
type build struct {
	Unit
	// uses reports whether the build reads any of the files, given by their real paths.
	uses func(files []string) bool
	// mayDefine is false where the text of its files rules out a CRD.
	mayDefine func() bool
}

// Open finds and reads the files under the paths. The caller must close the Source.
func Open(ctx context.Context, options Options) (*Source, error) {
	if options.Ignore == nil {
		options.Ignore = func(string, bool) bool { return false }
	}
	s := &Source{options: options}
	if err := s.plan(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) plan(ctx context.Context) (err error) {
	paths := s.options.Paths
	if s.options.Changed {
		if paths, err = wholeRepository(); err != nil {
			return err
		}
	}
	if s.tree, err = walk(ctx, paths, s.options.Stdin, s.options.Ignore); err != nil {
		return err
	}
	if err := scanAll(ctx, s.tree.files, &s.texts, s.options.Overlay); err != nil {
		return err
	}
	s.kustomizations = indexKustomizations(s.tree, s.options.Overlay)
	if err := s.planFlux(ctx); err != nil {
		return err
	}
	s.planKustomizations()
	if err := s.planCharts(); err != nil {
		return err
	}
	s.plain = slices.DeleteFunc(slices.Clone(s.tree.files), s.isSpokenFor)
	if s.options.Changed {
		s.keepChanged()
	}
	return nil
}

// wholeRepository gives the path from the working directory to the top of its work tree.
func wholeRepository() ([]string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	dir = render.RealPath(dir)
	root, err := filepath.Rel(dir, cmp.Or(repositoryRoot(dir), dir))
	return []string{root}, err
}

func (s *Source) keepChanged() {
	changed, isChanged := make([]string, len(s.options.Paths)), map[string]bool{}
	for i, path := range s.options.Paths {
		changed[i] = render.RealPath(path)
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
func (s *Source) BuildsUsing(files []string) (units []Unit) {
	for _, b := range s.builds {
		if b.uses(files) {
			units = append(units, b.Unit)
		}
	}
	return units
}

// Units gives the work. It may be called again.
func (s *Source) Units() Units {
	return s.units(s.builds, s.plain)
}

// Definitions gives the units that Options.Changed leaves out and that may hold a CRD.
func (s *Source) Definitions() Units {
	builds, _ := partition(s.otherBuilds, func(b build) bool { return b.mayDefine() })
	plain, _ := partition(s.otherPlain, func(f *file) bool { return f.mayDefine })
	return s.units(builds, plain)
}

func (s *Source) units(builds []build, plain []*file) Units {
	return func(emit func(Unit, error) bool) {
		yield := emit
		if s.checkout != nil {
			yield = func(unit Unit, err error) bool { return emit(s.checkout.rename(unit), err) }
		}
		for _, b := range builds {
			if !yield(b.Unit, nil) {
				return
			}
		}
		for _, f := range plain {
			if !plainUnits(f, s.kustomized, yield) {
				return
			}
		}
	}
}

// batchOf leaves out what the user ignores, which a build reads all the same.
func (s *Source) batchOf(output render.Output) Batch {
	var batch Batch
	for _, d := range output.Documents {
		if !s.options.Ignore(d.File, false) {
			batch.Documents, batch.Files = append(batch.Documents, d), append(batch.Files, d.File)
		}
	}
	for _, skipped := range output.Unchecked {
		if !s.options.Ignore(skipped.File, false) {
			batch.Unchecked = append(batch.Unchecked, skipped)
		}
	}
	slices.Sort(batch.Files)
	batch.Files = slices.Compact(batch.Files)
	batch.noteRemoteCharts()
	return batch
}

// Close removes the temporary files. No unit may be loaded after it.
func (s *Source) Close() error {
	if s.checkout != nil {
		return errors.Join(s.texts.close(), os.RemoveAll(s.checkout.top))
	}
	return s.texts.close()
}
