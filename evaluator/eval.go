package evaluator

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Eval reports what each target would do with the manifests. An error means that it could not tell.
func Eval(ctx context.Context, options Options) (report *result.Report, err error) {
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	inputs, err := s.open(ctx, s.inputs())
	if err != nil {
		return nil, err
	}
	job := s.job(inputs.Units())
	job.Nearby = inputs.Definitions()
	if report, err = s.run(ctx, job); err != nil {
		return nil, err
	}
	if report.Summary.Objects+len(report.Violations)+len(report.Unchecked) == 0 && !options.Changed {
		return nil, fmt.Errorf("no manifest in %s", strings.Join(options.Paths, ", "))
	}
	return report, nil
}
