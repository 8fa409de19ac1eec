package evaluator

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Eval reports what each target would do with the manifests. An error means that it could not tell.
func Eval(ctx context.Context, options Options) (report *result.Report, err error) {
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	baseline, err := s.loadBaseline()
	if err != nil {
		return nil, err
	}
	var way *upgrade
	if options.From != "" {
		if way, err = s.planUpgrade(); err != nil {
			return nil, err
		}
	}
	if report, err = s.check(ctx); err != nil {
		return nil, err
	}

	if way != nil {
		hidden := s.suppressor.suppressed()
		way.narrow(report)
		way.narrow(hidden)
		report.Summary.Suppressed = len(hidden.Violations) + len(hidden.Unchecked)
	}
	if !options.Changed {
		report.Notices = append(report.Notices, s.settings.Unused(s.suppressor.used, s.options.Paths)...)
	}
	if baseline != nil {
		if err := s.applyBaseline(baseline, report); err != nil {
			return nil, err
		}
	}
	report.Settle()
	return report, nil
}

// check runs the rules on the session's paths.
func (s *session) check(ctx context.Context) (*result.Report, error) {
	inputs, err := s.open(ctx, s.inputs())
	if err != nil {
		return nil, err
	}
	job := s.job(inputs.Units())
	job.Nearby = inputs.Definitions()
	report, err := s.run(ctx, job)
	if err != nil {
		return nil, err
	}
	if report.Summary.Objects+report.Summary.Suppressed+len(report.Violations)+len(report.Unchecked) == 0 && !s.options.Changed {
		return nil, noManifest(s.options.Paths)
	}
	return report, nil
}

func noManifest(paths []string) error {
	switch names := strings.Join(paths, ", "); names {
	case "":
		return errors.New("nothing to check: name a path, such as . for this folder, or pipe manifests in")
	case "-":
		return errors.New("no manifest in standard input")
	default:
		return fmt.Errorf("no manifest in %s", names)
	}
}

// loadBaseline gives nil if the run has none.
func (s *session) loadBaseline() (*config.Baseline, error) {
	switch o := s.options; {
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

func (s *session) applyBaseline(baseline *config.Baseline, report *result.Report) error {
	o := s.options
	// The paths on which the run saw every violation, and so can tell that one is gone.
	complete := o.Paths
	if o.Changed || o.From != "" {
		complete = nil
	}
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
