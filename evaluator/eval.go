package evaluator

import (
	"context"
	"errors"
	"fmt"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Eval reports what each target would do with the manifests. An error means that it could not tell.
func Eval(ctx context.Context, options Options) (*result.Report, error) {
	c, err := Open(options)
	if err != nil {
		return nil, err
	}
	return c.Eval(ctx, Input{})
}

// Eval is the function of that name.
func (c *Checker) Eval(ctx context.Context, input Input) (report *result.Report, err error) {
	s := c.begin(input)
	defer c.end(s, &err)
	baseline, err := c.loadBaseline()
	if err != nil {
		return nil, err
	}
	_, outcomes, err := s.Creates(ctx, s.Reading)
	if err != nil {
		return nil, err
	}
	run, paths := s.NewRun(), s.Reading.Paths
	if c.upgrade != nil {
		run.Counted = c.upgrade.Goals
	}
	if err := record(run, outcomes); err != nil {
		return nil, err
	}

	report, hidden := run.Finish()
	if !c.options.Changed {
		if err := session.NeedManifest(report, paths); err != nil {
			return nil, err
		}
		report.Notices = append(report.Notices, run.Unused(paths)...)
	}
	if c.upgrade != nil {
		c.upgrade.Narrow(report, hidden)
		report.Summary.Suppressed = len(hidden.Violations) + len(hidden.Unchecked)
	}
	// Only a run that sees every violation on its paths can tell that one is gone.
	if c.options.Changed || c.upgrade != nil || len(c.options.Clusters) > 0 {
		paths = nil
	}
	return report, c.applyBaseline(baseline, report, paths)
}

// loadBaseline gives nil if the run has none.
func (c *Checker) loadBaseline() (*config.Baseline, error) {
	switch o := c.options; {
	case o.UpdateBaseline && o.Baseline == "":
		return nil, errors.New("--update-baseline needs --baseline FILE, or baseline in .crdpolicy.yaml")
	case o.UpdateBaseline && o.Changed:
		return nil, errors.New("--update-baseline cannot go with --changed, which sees only a part of the tree")
	case o.Baseline == "":
		return nil, nil
	default:
		return config.LoadBaseline(o.Baseline, o.UpdateBaseline)
	}
}

// applyBaseline settles the report, too. baseline may be nil.
func (c *Checker) applyBaseline(baseline *config.Baseline, report *result.Report, complete []string) error {
	defer report.Settle()
	if baseline == nil {
		return nil
	}
	o := c.options
	if o.UpdateBaseline {
		entries, err := baseline.Update(report.Violations, complete)
		if err != nil {
			return err
		}
		report.Notices = append(report.Notices, fmt.Sprintf("findings now in %s: %d", o.Baseline, entries))
	}

	kept, stale := baseline.Filter(report.Violations, complete)
	report.Summary.Suppressed += len(report.Violations) - len(kept)
	report.Violations = kept
	if stale > 0 {
		report.Notices = append(report.Notices, fmt.Sprintf("findings in %s that no longer occur: %d; --update-baseline drops them", o.Baseline, stale))
	}
	return nil
}
