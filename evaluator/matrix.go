package evaluator

import (
	"context"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/fix"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/matrix"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Matrix tells which targets take the manifests. With no Targets it tries every release of Kubernetes,
// whatever the settings name.
func Matrix(ctx context.Context, options Options) (grid *result.Matrix, err error) {
	if options.From = ""; len(options.Targets) == 0 {
		options.Targets = target.KubernetesNames()
	}
	c, err := Open(options)
	if err != nil {
		return nil, err
	}
	s := c.begin(Input{})
	defer c.end(s, &err)

	s.Reading.Bases = true
	_, outcomes, err := s.Creates(ctx, s.Reading)
	if err != nil {
		return nil, err
	}
	run, tally := s.NewRun(), matrix.New(s.Targets)
	for outcome, err := range outcomes {
		if err != nil {
			return nil, err
		}
		fix.Mark(outcome)
		run.Record(outcome)
		tally.Add(outcome)
	}
	report, _ := run.Finish()
	if err := session.NeedManifest(report, s.Reading.Paths); err != nil {
		return nil, err
	}
	return tally.Matrix(report), nil
}
