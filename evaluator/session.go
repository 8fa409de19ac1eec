package evaluator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/fix"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// session is what every command starts from: the settings, the targets, the engine and the supplied CRDs.
type session struct {
	// options are the caller's, with the gaps filled from the settings.
	options  Options
	settings *config.Config
	// askedFor holds the caller's own paths that the settings ignore.
	askedFor []string

	targets []*target.Target
	// pathTargets holds the targets of most paths, and then those of each override. It is nil if all paths have all targets.
	pathTargets [][]*target.Target

	engine   *engine.Engine
	supplied source.Units
	sources  []*source.Source

	// suppressor is that of the latest job.
	suppressor *suppressor
	notices    []string
}

// openSession resolves the options. The caller must close the session.
func openSession(ctx context.Context, given Options) (*session, error) {
	options, settings, err := loadSettings(given)
	if err != nil {
		return nil, err
	}
	s := &session{options: options, settings: settings}
	if !options.Changed {
		s.askedFor = slices.DeleteFunc(slices.Clone(options.Paths), func(path string) bool { return !settings.Ignores(path) })
	}

	var starting errgroup.Group
	starting.Go(s.resolveTargets)
	starting.Go(func() (err error) {
		s.engine, err = engine.New(engine.Options{Policies: options.Policies, Profile: options.Profile != nil})
		return err
	})
	if err := starting.Wait(); err != nil {
		return nil, err
	}
	if err := settings.CheckRules(s.ruleIDs()); err != nil {
		return nil, err
	}
	if err := s.supplyCRDs(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *session) ruleIDs() []string {
	ids := make([]string, len(s.engine.Catalog.Rules))
	for i, rule := range s.engine.Catalog.Rules {
		ids[i] = rule.ID
	}
	return ids
}

func (s *session) close() error {
	var failures []error
	for _, opened := range s.sources {
		failures = append(failures, opened.Close())
	}
	return errors.Join(failures...)
}

// open reads paths for as long as the session lasts.
func (s *session) open(ctx context.Context, options source.Options) (*source.Source, error) {
	opened, err := source.Open(ctx, options)
	if err == nil {
		s.sources = append(s.sources, opened)
	}
	return opened, err
}

// inputs says how to read the paths that are to be checked.
func (s *session) inputs() source.Options {
	o := s.options
	return source.Options{
		Paths: o.Paths, Stdin: o.Stdin, Changed: o.Changed, Ignore: s.leavesOut,
		Values: o.Values, Set: o.Set, APIVersions: o.APIVersions, ValueSets: s.valueSets,
	}
}

func (s *session) supplyCRDs(ctx context.Context) error {
	var units []source.Unit
	var paths []string
	for _, path := range s.options.CRDs {
		if !strings.HasSuffix(path, ".tar.gz") {
			paths = append(paths, path)
			continue
		}
		captured, err := target.Resolve([]string{path}, target.Options{})
		if err != nil {
			return err
		}
		for _, crd := range captured[0].CRDs {
			units = append(units, source.Unit{Path: path, Load: func(context.Context, source.Environment) (source.Batch, error) {
				return source.Batch{Documents: manifest.Parse(path, 1, crd)}, nil
			}})
		}
	}
	if len(paths) > 0 {
		opened, err := s.open(ctx, source.Options{Paths: paths, Stdin: s.options.Stdin})
		if err != nil {
			return err
		}
		for unit, err := range opened.Units() {
			if err != nil {
				return err
			}
			units = append(units, unit)
		}
	}
	s.supplied = func(yield func(source.Unit, error) bool) {
		for _, unit := range units {
			if !yield(unit, nil) {
				return
			}
		}
	}
	return nil
}

// job is the run of the units under the session's settings. A command may add to it.
func (s *session) job(units source.Units) pipeline.Job {
	s.suppressor = newSuppressor(s.settings, s.ruleIDs(), s.ignores)
	job := pipeline.Job{Engine: s.engine, Targets: s.targets, Units: units, Supplied: s.supplied, Progress: s.options.Progress}
	job.Keep = func(v *result.Violation, finding *engine.Finding, document *manifest.Document, t *target.Target) bool {
		if !s.suppressor.keep(v, finding) {
			return false
		}
		v.Fixable = fix.CanMend(finding.Mend, document, t)
		return true
	}
	if s.pathTargets != nil {
		job.Units, job.TargetsFor = s.withTargets(units), s.targetsFor
	}
	return job
}

// run does the latest job, accounts for what was suppressed, and reports the profile if one was asked for.
func (s *session) run(ctx context.Context, job pipeline.Job) (*result.Report, error) {
	report, err := pipeline.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	s.suppressor.finish(report)
	for _, rule := range s.engine.Catalog.Rules {
		report.Rules = append(report.Rules, rule.Rule)
	}
	report.Notices = append(report.Notices, s.notices...)

	if s.options.Profile != nil {
		var times []RuleTime
		s.engine.Profile(func(rule string, runs int, spent time.Duration) { times = append(times, RuleTime{rule, runs, spent}) })
		slices.SortStableFunc(times, func(a, b RuleTime) int { return cmp.Compare(b.Time, a.Time) })
		s.options.Profile(times)
	}
	return report, nil
}
