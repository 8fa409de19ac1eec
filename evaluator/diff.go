package evaluator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/judge"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/snapshot"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// DiffOptions says what to compare. Of the Options, Paths, Changed and From do not apply.
type DiffOptions struct {
	Options
	// Old and New are each a file, a folder, "-" for Stdin, or a path in a git revision such as "main:config/crd".
	Old, New string
	// Objects are files and folders of existing resources, to check against the new CRDs.
	Objects []string
}

// Diff reports what going from the old manifests to the new ones would do. An error means that it could not tell.
func Diff(ctx context.Context, options DiffOptions) (*result.Report, error) {
	options.Changed, options.From = false, ""
	c, err := Open(options.Options)
	if err != nil {
		return nil, err
	}
	return c.Diff(ctx, options.Old, options.New, options.Objects...)
}

// Diff is the function of that name.
func (c *Checker) Diff(ctx context.Context, before, after string, objects ...string) (report *result.Report, err error) {
	paths := slices.Concat([]string{before, after}, objects)
	if first := slices.Index(paths, "-"); before == "" || after == "" {
		return nil, errors.New("diff needs two paths: the old manifests and the new ones")
	} else if first >= 0 && slices.Contains(paths[first+1:], "-") {
		return nil, errors.New("standard input can stand for only one of the paths")
	}
	baseline, err := c.loadBaseline()
	if err != nil {
		return nil, err
	}
	old, err := openSide(ctx, before)
	if err != nil {
		return nil, err
	}
	defer old.files.Close()
	current, err := openSide(ctx, after)
	if err != nil {
		return nil, err
	}
	defer current.files.Close()

	s := c.begin(Input{Paths: append([]string{old.path, current.path}, objects...), Stdin: c.options.Stdin})
	defer c.end(s, &err)
	if old.path == current.path {
		s.Reading.Shared = &sync.Map{}
	}
	previous, err := old.take(ctx, s, current, nil)
	if err != nil {
		return nil, err
	}
	taken, err := current.take(ctx, s, current, previous)
	if err != nil {
		return nil, err
	}

	run := s.NewRun()
	run.IsDiff, run.PathOf = true, old.files.PathOf
	if err := record(run, pipeline.Run(ctx, s.Judge(taken), taken.Changes(ctx))); err != nil {
		return nil, err
	}
	if err := checkObjects(ctx, s, run, taken, objects); err != nil {
		return nil, err
	}
	if report, _ = run.Finish(); session.NeedManifest(report, paths) != nil {
		if isEmpty, err := taken.IsEmpty(ctx); err != nil || isEmpty {
			return nil, cmp.Or(err, fmt.Errorf("no manifest in %s or %s", before, after))
		}
	}
	return report, c.applyBaseline(baseline, report, nil)
}

// side is one of the two trees of a diff.
type side struct {
	files *workspace.Workspace
	path  string
}

func openSide(ctx context.Context, argument string) (side, error) {
	files, path, err := workspace.At(ctx, argument)
	return side{files, path}, err
}

// take reads a side. What the settings say of a path of the new side holds for its counterpart too, since an object
// that is left out on one side would look created or deleted.
func (d side) take(ctx context.Context, s *session.Session, current side, previous *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	counterpart := func(path string) string {
		if relative, err := filepath.Rel(d.path, path); err == nil && filepath.IsLocal(relative) {
			return filepath.Join(current.path, relative)
		}
		return path
	}
	reading := s.Reading
	reading.Files, reading.Paths = d.files, []string{d.path}
	reading.Ignore = func(path string, dir bool) bool { return s.Reading.Ignore(counterpart(path), dir) }
	reading.ValueSets = func(chart string) []discover.ValueSet {
		if own := s.Reading.ValueSets(chart); own != nil {
			return own
		}
		return s.Reading.ValueSets(counterpart(chart))
	}
	reading.Roots = slices.Clone(reading.Roots)
	for i, root := range reading.Roots {
		if relative, err := filepath.Rel(current.path, root.Path); err == nil && root.Path != "" && filepath.IsLocal(relative) {
			reading.Roots[i].Path = filepath.Join(d.path, relative)
		}
	}
	if d.files.IsRevision() && !d.files.Exists(d.path) {
		if previous != nil || !current.files.Exists(d.path) {
			return nil, fmt.Errorf("%s: the revision has no such path", d.files.Name(d.path))
		}
		reading.Paths = nil
		s.Notices = append(s.Notices, d.files.Name(d.path)+" does not exist, so everything counts as created")
	}
	_, taken, err := s.Take(ctx, reading, func(inputs *snapshot.Inputs) {
		inputs.Root, inputs.Name, inputs.Previous = d.path, d.files.Name, previous
		inputs.TargetsFor = func(build *render.Build) ([]*target.Target, error) {
			return s.TargetsFor(&render.Build{Path: counterpart(build.Path), Cluster: build.Cluster})
		}
	})
	return taken, err
}

// checkObjects judges existing resources by the new CRDs, and leaves out what is wrong with them whatever those say.
func checkObjects(ctx context.Context, s *session.Session, run *session.Run, taken *snapshot.Snapshot, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	reading := s.Reading
	reading.Paths = paths
	_, existing, err := s.Take(ctx, reading)
	if err != nil {
		return err
	}
	resources := func(yield func([]request.Batch, error) bool) {
		for batches, err := range existing.Requests(ctx, request.Existing) {
			for i := range batches {
				batch := &batches[i]
				batch.Requests = slices.DeleteFunc(batch.Requests, func(r request.Request) bool {
					isOther := r.Object.Object != nil && len(taken.Index.CRDs(r.Object, r.Cluster, r.Target)) == 0
					if isOther {
						batch.PassedOver = append(batch.PassedOver, result.PassedOver{File: r.Object.File, Line: r.Object.Line, Reason: "no new CRD defines it"})
					}
					return isOther
				})
				for k := range batch.Requests {
					batch.Requests[k].Unchanged = true
				}
			}
			if !yield(batches, err) {
				return
			}
		}
	}
	j := &judge.Judge{Engine: s.Engine, Index: taken.Index, Before: &judge.Judge{Engine: s.Engine, Index: &index.Index{}}}
	counted := run.Objects()
	if err = record(run, pipeline.Run(ctx, j, resources)); run.Objects() == counted {
		s.Notices = append(s.Notices, "no resource of the new CRDs in "+strings.Join(paths, ", "))
	}
	return err
}
