// Package change compares two sets of CRDs. It pairs their editions, and hands each pair to the rules.
package change

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Side is the old CRDs or the new ones. It is for one goroutine at a time.
type Side struct {
	plain  Content
	charts []source.Unit
}

// Content is what a side holds on one target, in the order of the input.
type Content struct {
	CRDs []*schema.Definition
	// Unreadable and Unbuilt may have held CRDs too.
	Unreadable []*manifest.Document
	Unbuilt    []result.Unchecked
}

// Read loads all that does not depend on the target.
func Read(ctx context.Context, units source.Units) (*Side, error) {
	side := &Side{}
	var plain []source.Unit
	for unit, err := range units {
		switch {
		case err != nil:
			return nil, err
		case unit.PerTarget:
			side.charts = append(side.charts, unit)
		default:
			plain = append(plain, unit)
		}
	}
	var err error
	side.plain, err = load(ctx, plain, source.Environment{})
	return side, err
}

// On gives the content with the charts rendered for the target.
func (s *Side) On(ctx context.Context, t *target.Target) (Content, error) {
	environment := source.Environment{Target: t}
	for _, crd := range s.plain.CRDs {
		environment.CustomAPIs = append(environment.CustomAPIs, crd.ServedAPIs()...)
	}
	rendered, err := load(ctx, s.charts, environment)
	return join(s.plain, rendered), err
}

func load(ctx context.Context, units []source.Unit, environment source.Environment) (Content, error) {
	parts := make([]Content, len(units))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, unit := range units {
		group.Go(func() error {
			batch, err := unit.Load(ctx, environment)
			parts[i] = sift(batch)
			return err
		})
	}
	err := group.Wait()
	return join(parts...), err
}

func sift(batch source.Batch) Content {
	content := Content{Unbuilt: batch.Unchecked}
	for _, document := range batch.Documents {
		switch crd := schema.NewDefinition(document); {
		case crd != nil:
			content.CRDs = append(content.CRDs, crd)
		case document.Object == nil:
			content.Unreadable = append(content.Unreadable, document)
		}
	}
	return content
}

func join(parts ...Content) Content {
	var all Content
	for _, part := range parts {
		all.CRDs = append(all.CRDs, part.CRDs...)
		all.Unreadable = append(all.Unreadable, part.Unreadable...)
		all.Unbuilt = append(all.Unbuilt, part.Unbuilt...)
	}
	return all
}

// Empty says that there is no CRD, and nothing that could have been one.
func (c Content) Empty() bool {
	return len(c.CRDs)+len(c.Unreadable)+len(c.Unbuilt) == 0
}

// Defines says whether one of the CRDs is of the document's group and kind.
func (c Content) Defines(document *manifest.Document) bool {
	return slices.ContainsFunc(c.CRDs, func(crd *schema.Definition) bool { return crd.Defines(document) })
}
