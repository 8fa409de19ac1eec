// Package pipeline takes units of input through facts and rules to a report, on all cores.
//
// It makes four passes, and holds no document from one to the next but CRDs and a bounded number of custom resources:
//  1. files and kustomizations, whose built-in objects are judged at once;
//  2. charts, for each target, which may ask about the CRDs found so far;
//  3. CRDs and their resources, now that every CRD is known;
//  4. the few objects that are written under two API versions.
package pipeline

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Job is one run. Keep, Observe and Progress are optional, and are called one at a time, in no fixed order.
type Job struct {
	Engine  *engine.Engine
	Targets []*target.Target
	// TargetsFor, if set, picks those of Targets that apply to a unit's path.
	TargetsFor func(path string) []*target.Target

	Units source.Units
	// Supplied and Nearby, if set, hold CRDs that are used and not reported on.
	// The former win over those among Units, and the latter rank with them.
	Supplied, Nearby source.Units

	// Stored says that the custom resources among Units exist already, so that their status counts.
	Stored bool

	// Keep may change a violation, or leave it out by returning false.
	Keep func(*result.Violation, *engine.Finding, *manifest.Document, *target.Target) bool
	// Observe sees what became of each document on each target. It may see a document again, with further findings.
	Observe func(*Verdict)
	// Progress is told how many objects are done.
	Progress func(objects int)
}

// Verdict is what became of one document on one target.
type Verdict struct {
	Unit   *source.Unit
	Target *target.Target
	// Document is nil for something that could not be built, which Unchecked then describes.
	Document *manifest.Document
	// Findings and Violations are those that were kept, in the same order.
	Findings   []engine.Finding
	Violations []result.Violation
	Unchecked  *result.Unchecked
	// Again says that the document has been seen before on this target.
	Again bool
}

type run struct {
	Job
	definitions *definitions
	ledger      *ledger
	postponed   postponed
	names       names
}

// Run does the job. The report is the same whatever the number of cores.
func Run(ctx context.Context, job Job) (*result.Report, error) {
	r := &run{Job: job, definitions: newDefinitions(job.Engine, job.Targets), ledger: newLedger(job)}

	var perTarget []*task
	passes := []func() error{
		func() error { return r.readDefinitions(ctx, job.Supplied, supplied) },
		func() error { return r.readDefinitions(ctx, job.Nearby, nearby) },
		func() error { return parallel(ctx, r.tasks(job.Units, job.TargetsFor, &perTarget), r.firstLook) },
		func() error { return parallel(ctx, r.forEachTarget(perTarget), r.firstLook) },
		func() error { return parallel(ctx, listed(r.definitions.reported()), r.judgeDefinition) },
		func() error { return parallel(ctx, listed(r.postponed.tasks), r.judgePostponed) },
		func() error { return parallel(ctx, listed(r.names.clashes()), r.judgeNamesakes) },
	}
	for _, pass := range passes {
		if err := pass(); err != nil {
			return nil, err
		}
	}
	return r.ledger.report(), nil
}

// task is a unit to be judged on some targets.
type task struct {
	unit        source.Unit
	environment source.Environment
	targets     []*target.Target
	// order is the unit's place in the input.
	order int
}

func (t *task) load(ctx context.Context) (source.Batch, error) {
	return t.unit.Load(ctx, t.environment)
}

// tasks gives the units that are the same for every target, and sets the others aside.
func (r *run) tasks(units source.Units, targetsFor func(string) []*target.Target, perTarget *[]*task) iter.Seq2[*task, error] {
	return func(yield func(*task, error) bool) {
		order := 0
		for unit, err := range units {
			order++
			next := &task{unit: unit, targets: r.Targets, order: order}
			if err == nil && targetsFor != nil {
				next.targets = targetsFor(unit.Path)
			}
			if err == nil && unit.PerTarget {
				*perTarget = append(*perTarget, next)
			} else if !yield(next, err) {
				return
			}
		}
	}
}

func (r *run) forEachTarget(tasks []*task) iter.Seq2[*task, error] {
	var each []*task
	// The APIs are listed before any chart adds its own, so that the order of rendering does not matter.
	apis := map[*target.Target][]string{}
	for _, shared := range tasks {
		for _, t := range shared.targets {
			if _, known := apis[t]; !known {
				apis[t] = r.definitions.servedAPIs(t)
			}
			environment := source.Environment{Target: t, CustomAPIs: apis[t]}
			each = append(each, &task{unit: shared.unit, environment: environment, targets: []*target.Target{t}, order: shared.order})
		}
	}
	return listed(each)
}

// firstLook judges what needs no other document, and sets the rest aside.
func (r *run) firstLook(ctx context.Context, t *task) error {
	batch, err := t.load(ctx)
	if err != nil {
		return err
	}
	r.ledger.opened(t, batch)
	r.names.add(t, batch.Documents)

	var later []int
	for i, document := range batch.Documents {
		switch {
		case r.definitions.add(t, document, reported):
		case slices.ContainsFunc(t.targets, func(on *target.Target) bool { return needsDefinition(document, on) }):
			later = append(later, i)
		default:
			if err := r.judge(ctx, t, document); err != nil {
				return err
			}
		}
	}
	r.postponed.add(t, batch.Documents, later)
	return nil
}

// parallel hands the items to one worker for each core, and stops at the first error.
func parallel[T any](ctx context.Context, items iter.Seq2[T, error], work func(context.Context, T) error) error {
	group, working := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	queue := make(chan T, 64*workers)
	for range workers {
		group.Go(func() error {
			for item := range queue {
				if err := working.Err(); err != nil {
					return err
				}
				if err := work(working, item); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(queue)
		for item, err := range items {
			if err != nil {
				return err
			}
			select {
			case queue <- item:
			case <-working.Done():
				return working.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

func listed[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
