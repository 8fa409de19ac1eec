package evaluator

import (
	"context"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// objectsJob checks the resources of the new CRDs under the paths, as objects that already exist.
func (d *diffRun) objectsJob(ctx context.Context, paths []string) (pipeline.Job, error) {
	var units []source.Unit
	for _, path := range paths {
		opened, err := d.openPath(ctx, path)
		if err != nil {
			return pipeline.Job{}, err
		}
		for unit, err := range opened.Units() {
			if err != nil {
				return pipeline.Job{}, err
			}
			units = append(units, d.onlyResources(unit))
		}
	}
	newCRDs := source.Unit{PerTarget: true, Load: func(_ context.Context, on source.Environment) (batch source.Batch, _ error) {
		for _, crd := range d.judges[on.Target].New.CRDs {
			batch.Documents = append(batch.Documents, crd.Document)
		}
		return batch, nil
	}}

	job := d.job(unitsOf(units...))
	job.Supplied, job.Stored = unitsOf(newCRDs), true
	return job, nil
}

// onlyResources passes over every object that no new CRD defines.
func (d *diffRun) onlyResources(unit source.Unit) source.Unit {
	load := unit.Load
	unit.Load = func(ctx context.Context, on source.Environment) (source.Batch, error) {
		batch, err := load(ctx, on)
		all := len(batch.Documents)
		batch.Documents = slices.DeleteFunc(slices.Clone(batch.Documents), func(document *manifest.Document) bool {
			return document.Object != nil && !slices.ContainsFunc(d.targets, func(t *target.Target) bool { return d.judges[t].New.Defines(document) })
		})
		batch.PassedOver += all - len(batch.Documents)
		return batch, err
	}
	return unit
}

// keepingResourceFindings leaves out what is wrong with an object whatever its CRD says, unless it cannot be read at all.
func keepingResourceFindings(job pipeline.Job) pipeline.Job {
	keep := job.Keep
	job.Keep = func(v *result.Violation, f *engine.Finding, document *manifest.Document, t *target.Target) bool {
		return (strings.HasPrefix(v.Rule, "resource/") || document.Object == nil) && (keep == nil || keep(v, f, document, t))
	}
	return job
}

func unitsOf(units ...source.Unit) source.Units {
	return func(yield func(source.Unit, error) bool) {
		for _, unit := range units {
			if !yield(unit, nil) {
				return
			}
		}
	}
}
