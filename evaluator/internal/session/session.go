// Package session leads from a workspace to a report under one set of settings. Every command is a short use of it.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/admission"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/filter"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/judge"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/remote"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/snapshot"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/summary"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// Session is for one command. It must be closed.
type Session struct {
	Settings *config.Config
	Engine   *engine.Engine
	Targets  []*target.Target
	// TargetsFor is that of snapshot.Inputs.
	TargetsFor func(*render.Build) ([]*target.Target, error)
	// Reading says how to read the user's paths.
	Reading discover.Options
	// Store is the Sources of Reading.
	Store *remote.Store
	// CRDs are paths and sources whose objects judge others, and are not reported on.
	CRDs []string
	// Clusters are those that the user asks about, if not all.
	Clusters []string
	// Apply is the way to apply that the user states for all paths, or "".
	Apply manifest.Method
	// Ignores reports whether the settings ignore a file.
	Ignores func(path string) bool
	// Notices are added to each report.
	Notices []string
	// Progress may be nil.
	Progress func(objects int)

	trees []*discover.Tree
	// supplied is read once, since it may be standard input.
	supplied []render.Build
	// lacking lists the CRDs that the user names, and that are not fetched.
	lacking []result.Unchecked
}

// Close removes the temporary files.
func (s *Session) Close() error {
	var failures []error
	for _, tree := range s.trees {
		failures = append(failures, tree.Close())
	}
	return errors.Join(failures...)
}

// Open reads paths for as long as the session lasts.
func (s *Session) Open(ctx context.Context, options discover.Options) (*discover.Tree, error) {
	options.MayBeIndexed = index.MayHold
	if options.Target == nil {
		options.Target = s.Targets[len(s.Targets)-1]
	}
	tree, err := discover.Open(ctx, options)
	if err == nil {
		s.trees = append(s.trees, tree)
	}
	return tree, err
}

// Inputs gives what a snapshot of the builds is taken of.
func (s *Session) Inputs(ctx context.Context, builds render.Builds) (snapshot.Inputs, error) {
	err := s.supply(ctx)
	return snapshot.Inputs{
		Builds: builds, Supplied: render.Listed(s.supplied...), Targets: s.Targets, TargetsFor: s.TargetsFor,
		MethodFor: func(path string) manifest.Method { return cmp.Or(s.Apply, manifest.Method(s.Settings.Method(path))) },
	}, err
}

// Take opens paths, and gives their snapshot.
func (s *Session) Take(ctx context.Context, options discover.Options, adjust ...func(*snapshot.Inputs)) (*discover.Tree, *snapshot.Snapshot, error) {
	tree, err := s.Open(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	inputs, err := s.Inputs(ctx, tree.Builds())
	if err != nil {
		return nil, nil, err
	}
	inputs.Nearby = tree.Nearby()
	for _, change := range adjust {
		change(&inputs)
	}
	// The old side of a change may lack a cluster.
	if inputs.Root == "" || inputs.Previous != nil {
		if err := s.checkClusters(); err != nil {
			return nil, nil, err
		}
	}
	taken, err := snapshot.Take(ctx, inputs)
	return tree, taken, err
}

// checkClusters refuses a name that no tree has, and remarks on one in the settings.
func (s *Session) checkClusters() error {
	var known []string
	for _, tree := range s.trees {
		known = append(known, tree.Clusters()...)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range s.Clusters {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no cluster is named %q; the tree has %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	for _, root := range s.Reading.Roots {
		notice := fmt.Sprintf("the settings name the cluster %s, which these paths do not have%s", root.Name, nearmiss.Hint(root.Name, known))
		if len(known) > 0 && !slices.Contains(known, root.Name) && !slices.Contains(s.Notices, notice) {
			s.Notices = append(s.Notices, notice)
		}
	}
	return nil
}

// Judge gives a judge by what the snapshot holds.
func (s *Session) Judge(of *snapshot.Snapshot) *judge.Judge {
	j := &judge.Judge{Engine: s.Engine, Index: of.Index}
	stated := s.Settings.Admission.PodSecurity
	if stated.Enforce+stated.Warn != "" || slices.ContainsFunc(s.Targets, of.Index.HasAdmission) {
		j.Admission = &admission.Reviewer{Index: of.Index, Settings: stated}
	}
	if of.Previous != nil {
		j.Before = s.Judge(of.Previous)
	}
	return j
}

// Creates judges the create of every object under the paths.
func (s *Session) Creates(ctx context.Context, options discover.Options) (*discover.Tree, request.Outcomes, error) {
	tree, taken, err := s.Take(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	return tree, pipeline.Run(ctx, s.Judge(taken), taken.Requests(ctx, request.Create)), nil
}

// Run is the end of the flow: outcomes are filtered, and summed up.
type Run struct {
	*filter.Filter
	*summary.Summary
	session *Session
}

// NewRun starts a report.
func (s *Session) NewRun() *Run {
	return &Run{Filter: filter.New(s.Settings, s.Engine.Catalog.IDs(), s.Ignores), Summary: summary.New(s.Targets), session: s}
}

// Record filters an outcome in place, and adds it to the report.
func (r *Run) Record(o *request.Outcome) {
	r.Apply(o)
	if r.Add(o); r.session.Progress != nil {
		r.session.Progress(r.Objects())
	}
}

// Finish gives what is shown, and what was suppressed.
func (r *Run) Finish() (shown, hidden *result.Report) {
	shown, hidden = r.Reports()
	shown.Notices = slices.Concat(shown.Notices, r.Mistakes(), r.session.Notices)
	for _, rule := range r.session.Engine.Catalog.Rules {
		shown.Rules = append(shown.Rules, rule.Rule)
	}
	for _, gap := range r.session.lacking {
		for _, gap.Bundle = range shown.Bundles {
			shown.Unchecked = append(shown.Unchecked, gap)
		}
	}
	for _, source := range r.session.Store.Report() {
		if source.State == result.Failed && source.Version != "" {
			shown.Notices = append(shown.Notices, fmt.Sprintf("%s is taken from the cache, at %s: %s", source.Source, source.Version, source.Reason))
		}
	}
	shown.Settle()
	return shown, hidden
}

// NeedManifest gives an error for the report of a run that found nothing to judge under its paths.
func NeedManifest(report *result.Report, paths []string) error {
	switch names := strings.Join(paths, ", "); {
	case report.Summary.Objects+report.Summary.Suppressed+len(report.Violations)+len(report.Unchecked) > 0:
		return nil
	case names == "":
		return errors.New("nothing to check: name a path, such as . for this folder, or pipe manifests in")
	case names == "-":
		return errors.New("no manifest in standard input")
	default:
		return fmt.Errorf("no manifest in %s", names)
	}
}
