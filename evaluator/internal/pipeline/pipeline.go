// Package pipeline takes requests to verdicts, on all cores and in a stable order.
package pipeline

import (
	"context"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/judge"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
)

// Run gives the outcome of each batch. It is the same whatever the number of cores.
func Run(ctx context.Context, j *judge.Judge, batches request.Batches) request.Outcomes {
	judged := parallel.Map(ctx, withTwins(batches), func(ctx context.Context, w work) ([]request.Outcome, error) {
		session, outcomes := j.Begin(), make([]request.Outcome, len(w.batches))
		for i, batch := range w.batches {
			outcomes[i] = request.Outcome{Batch: batch, Verdicts: make([]request.Verdict, len(batch.Requests))}
			for k, r := range batch.Requests {
				var err error
				if outcomes[i].Verdicts[k], err = session.Verdict(ctx, r, w.facts[r.Object]); err != nil {
					return nil, err
				}
			}
		}
		return outcomes, nil
	})
	return func(yield func(*request.Outcome, error) bool) {
		for outcomes, err := range judged {
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range outcomes {
				if !yield(&outcomes[i], nil) {
					return
				}
			}
		}
	}
}

// work is some batches, with the facts that earlier documents give to theirs.
type work struct {
	batches []request.Batch
	facts   map[*manifest.Document]ast.Object
}
