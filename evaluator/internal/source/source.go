package source

import (
	"context"
	"io"
	"path/filepath"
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
}

// ValueSet is one way to install a chart.
type ValueSet struct {
	Name       string
	Files, Set []string
}

// Source is the work that a set of paths holds.
type Source struct {
	texts store
	files []*file
	// kustomized holds the real paths of the folders that have a kustomization.
	kustomized map[string]bool
}

// Open finds and reads the files under the paths. The caller must close the Source.
func Open(ctx context.Context, options Options) (*Source, error) {
	found, err := walk(ctx, options.Paths, options.Stdin, options.Ignore)
	if err != nil {
		return nil, err
	}
	s := &Source{files: found.files, kustomized: map[string]bool{}}
	for _, f := range found.kustomizations {
		s.kustomized[filepath.Dir(f.real)] = true
	}
	if err := scanAll(ctx, found.files, &s.texts); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Units gives the work. It may be called again.
func (s *Source) Units() Units {
	return func(yield func(Unit, error) bool) {
		for _, f := range s.files {
			if !plainUnits(f, s.kustomized, yield) {
				return
			}
		}
	}
}

// Close removes the temporary files. No unit may be loaded after it.
func (s *Source) Close() error {
	return s.texts.close()
}
