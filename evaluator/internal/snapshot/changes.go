package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Changes gives the requests that lead from the previous snapshot to this one: a create, update or delete for each
// object that differs, and a request for each unchanged one whose CRD or admission does.
func (s *Snapshot) Changes(ctx context.Context) request.Batches {
	return func(yield func([]request.Batch, error) bool) {
		var texts spool.Spool
		defer func() { _ = texts.Close() }() // Nothing is lost with it.
		for _, t := range s.Targets {
			c := &comparison{old: s.Previous.on(t), current: s.on(t)}
			c.old.face(c.current)
			c.current.face(c.old)
			if err := c.prepare(ctx, &texts); err != nil {
				yield(nil, err)
				return
			}
			for _, stream := range []request.Batches{inBatches(ctx, c.current.parts, c.arrivals), inBatches(ctx, c.old.differing, c.departures)} {
				for batches, err := range stream {
					if !yield(batches, err) || err != nil {
						return
					}
				}
			}
		}
	}
}

// IsEmpty reports whether no part has a document, or something that may be one.
func (s *Snapshot) IsEmpty(ctx context.Context) (bool, error) {
	for _, p := range s.parts {
		output, err := p.load(ctx, nil)
		if err != nil || len(output.Documents)+len(output.Unchecked) > 0 {
			return false, err
		}
	}
	return true, nil
}

// comparison is two sides on one target.
type comparison struct {
	old, current *side
	// rejudged holds, by cluster, which unchanged objects are judged again.
	rejudged map[string]*rejudging
	// remaining holds the identities of departing objects that the new side has another copy of.
	remaining map[identity]bool
}

func (c *comparison) prepare(ctx context.Context, texts *spool.Spool) error {
	before, err := c.old.digest(ctx)
	if err != nil {
		return err
	}
	after, err := c.current.digest(ctx)
	if err != nil {
		return err
	}
	if err := c.old.settleReleases(ctx, before, after); err != nil {
		return err
	}
	if err := errors.Join(c.old.survey(ctx, texts), c.current.survey(ctx, nil)); err != nil {
		return err
	}
	for fault := range c.current.faults {
		c.current.broken[fault.cluster] = c.current.broken[fault.cluster] || !c.old.faults[fault]
	}

	old, current := c.old.objects(), c.current.objects()
	pair(old, current)
	c.rejudged = rejudgedAfter(slices.Concat(old, current))
	return c.findRemaining(ctx, old)
}

func (s *side) objects() (objects []*object) {
	for _, p := range s.differing {
		objects = append(objects, s.changed[p]...)
	}
	return objects
}

// findRemaining looks through the whole new side, since a copy may be in a file that did not change.
func (c *comparison) findRemaining(ctx context.Context, old []*object) error {
	departing := map[identity]bool{}
	var names []string
	for _, o := range old {
		if o.counterpart == nil && !c.mayBeUnbuilt(o) {
			departing[o.identity], names = true, append(names, o.identity.name)
		}
	}
	if c.remaining = map[identity]bool{}; len(departing) == 0 {
		return nil
	}
	mayRemain := mentioning(names)
	found, err := parallel.Collect(ctx, c.current.parts, func(ctx context.Context, p *part) (found []identity, err error) {
		output, err := c.current.load(ctx, p, func(_ uint64, text []byte) bool { return mayRemain(text) })
		for _, d := range output.Documents {
			if id := c.current.identify(p, d); departing[id] {
				found = append(found, id)
			}
		}
		return found, err
	})
	for _, id := range slices.Concat(found...) {
		c.remaining[id] = true
	}
	return err
}

// mayBeUnbuilt reports whether the new side may fail to build an old object. That is reported, and the object is not gone.
func (c *comparison) mayBeUnbuilt(old *object) bool {
	return c.current.partial[old.place] || c.current.broken[old.part.Cluster]
}

// arrivals gives the requests for what a part of the new side holds.
func (c *comparison) arrivals(ctx context.Context, p *part) (request.Batch, error) {
	s, t := c.current, c.current.target
	var output render.Output
	var err error
	isShared := s.isShared(p)
	if !isShared {
		if output, err = s.load(ctx, p, s.isChanged); err != nil {
			return request.Batch{}, err
		}
	}
	var requests []request.Request
	var unchanged []*manifest.Document
	objects := s.changed[p]
	output.Unchecked = slices.DeleteFunc(output.Unchecked, func(gap result.Unchecked) bool {
		hidesNothing := !output.Incomplete || gap.Reason == render.IdleTemplate || output.Basis != ""
		return hidesNothing && c.old.gaps[remark{p.Cluster, s.fromRoot(gap.File), gap.Reason + output.Basis}]
	})
	for _, d := range output.Documents {
		r := s.request(request.Create, p, d, t)
		switch {
		case d.Object == nil && c.old.faults[s.faultOf(p, d)]:
			output.Skip(d.File, d.Line, "it fails in the same way on both sides: "+d.Problems[0].Detail)
			continue
		case d.Object == nil:
		case len(objects) == 0:
			return request.Batch{}, fmt.Errorf("%s changed while it was being checked", p.Path)
		default:
			if r, err = c.pairedWith(r, objects[0].counterpart); err != nil {
				return request.Batch{}, err
			}
			if objects = objects[1:]; r.Unchanged {
				unchanged = append(unchanged, d)
				continue
			}
		}
		requests = append(requests, r)
	}

	if again := cmp.Or(c.rejudged[p.Cluster], c.rejudged[""]); again != nil {
		others, err := s.load(ctx, p, func(digest uint64, text []byte) bool {
			return (isShared || !s.isChanged(digest, text)) && again.mayCover(p, text)
		})
		if err != nil {
			return request.Batch{}, err
		}
		for _, d := range append(unchanged, others.Documents...) {
			if r := s.request(request.Create, p, d, t); d.Object != nil && again.covers(d) {
				r.Unchanged = true
				requests = append(requests, r)
			}
		}
	}
	output.PassedOver = nil
	return withRequests(batchOf(p, []*target.Target{t}, output), requests), nil
}

func withRequests(batch request.Batch, requests []request.Request) request.Batch {
	batch.Requests, batch.Files = requests, nil
	for _, r := range requests {
		batch.Files = append(batch.Files, r.Object.File)
	}
	return batch
}

// pairedWith makes an update of a create.
func (c *comparison) pairedWith(r request.Request, old *object) (request.Request, error) {
	if old == nil {
		return r, nil
	}
	stored, err := old.document()
	switch {
	case err != nil:
		return r, err
	case leavesRelease(old):
		r.Unchanged = true
	case stored.Object.Compare(r.Object.Object) == 0 && len(r.Object.Problems) == 0 && !r.Object.Delivery.TakesFrom(stored.Delivery):
		r.Unchanged = true
	default:
		r.Operation, r.Old = request.Update, stored
	}
	return r, nil
}

// leavesRelease reports whether an object moves from a chart's templates to its crds/, which are no part of a release.
func leavesRelease(old *object) bool {
	return old.counterpart != nil && old.counterpart.inCRDs && !old.inCRDs && old.place == old.counterpart.place && old.header.Delivery.Tool == manifest.Helm
}

// departures gives the requests for what leaves a part of the old side.
func (c *comparison) departures(_ context.Context, p *part) (request.Batch, error) {
	var output render.Output
	var requests []request.Request
	for _, o := range c.old.changed[p] {
		if o.counterpart != nil && !leavesRelease(o) || c.mayBeUnbuilt(o) {
			continue
		}
		d, err := o.document()
		if err != nil {
			return request.Batch{}, err
		}
		if isKept(d, c.current.owners[owner{p.Cluster, d.Delivery.Owner}]) {
			continue
		}
		r := c.old.request(request.Delete, p, d, c.old.target)
		r.Spare = o.counterpart == nil && c.remaining[o.identity]
		requests = append(requests, r)
	}
	if c.old.partial[c.old.placeOf(p)] && !c.current.partial[c.old.placeOf(p)] {
		output.Skip(c.old.Name(p.Path), 0, "the old side cannot be read or built in full, so what it may have held counts as created")
	}
	return withRequests(batchOf(p, []*target.Target{c.old.target}, output), requests), nil
}

// isKept reports whether an object stays in the cluster when it leaves the tree.
func isKept(d *manifest.Document, ownerStays bool) bool {
	const fluxPrune = "kustomize.toolkit.fluxcd.io/prune"
	annotation := func(name string) string { return d.Text("metadata", "annotations", name) }
	is := func(tool manifest.Tool) bool { return d.Delivery.Tool == tool || d.Delivery.Tool == manifest.Kubectl }
	syncOptions := annotation("argocd.argoproj.io/sync-options")
	return d.Delivery.Hook || ownerStays && d.Delivery.Kept || !ownerStays && d.Delivery.Orphaned ||
		d.Text("metadata", "uid") != "" && manifest.ValueAt(d.Object, "metadata", "ownerReferences") != nil ||
		d.Delivery.Tool != manifest.Flux && strings.EqualFold(strings.TrimSpace(annotation("helm.sh/resource-policy")), "keep") ||
		is(manifest.Flux) && (annotation(fluxPrune) == "disabled" || d.Text("metadata", "labels", fluxPrune) == "disabled") ||
		is(manifest.ArgoCD) && (ownerStays || d.Delivery.Owner == "") && strings.Contains(syncOptions, "Prune=false") ||
		is(manifest.ArgoCD) && !ownerStays && strings.Contains(syncOptions, "Delete=false")
}
