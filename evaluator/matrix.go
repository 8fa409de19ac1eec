package evaluator

import (
	"context"
	"errors"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/matrix"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Matrix tells which targets take the manifests. With no Targets it tries every release of Kubernetes,
// whatever the settings name.
func Matrix(ctx context.Context, options Options) (grid *result.Matrix, err error) {
	if len(options.Targets) == 0 {
		options.Targets = target.KubernetesNames()
	}
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	reading := s.inputs()
	reading.Bases = true
	inputs, err := s.open(ctx, reading)
	if err != nil {
		return nil, err
	}
	tally := matrix.New(s.targets)
	job := s.job(inputs.Units())
	job.Observe = tally.Observe
	report, err := s.run(ctx, job)
	if err != nil {
		return nil, err
	}
	if report.Summary.Objects+report.Summary.Suppressed+len(report.Violations)+len(report.Unchecked) == 0 {
		return nil, noManifest(s.options.Paths)
	}
	return tally.Matrix(report), nil
}
