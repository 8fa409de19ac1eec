package request

import (
	"iter"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Batch is the requests of one build, with what the build could not, or need not, make a request of.
type Batch struct {
	Build    *render.Build
	Targets  []*target.Target
	Requests []Request
	// Unchecked has an entry for each target.
	Unchecked  []result.Unchecked
	PassedOver []result.PassedOver
	// Files names those that the objects came from.
	Files []string
}

// Batches is a stream of work in a stable order. Small batches come several at a time.
type Batches = iter.Seq2[[]Batch, error]

// Outcome is a Batch with a Verdict for each of its requests.
type Outcome struct {
	Batch
	Verdicts []Verdict
	// Accepted holds what a filter took out of Unchecked.
	Accepted []result.Unchecked
}

// Outcomes is a stream in the order of its Batches.
type Outcomes = iter.Seq2[*Outcome, error]
