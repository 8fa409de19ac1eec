// Package snapshot turns builds into requests: those of one tree, or those that lead from one tree to another.
// A snapshot holds no objects but those that others are judged by. It loads each build again when it is needed.
package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Inputs is what a snapshot is taken of.
type Inputs struct {
	Builds render.Builds
	// Supplied and Nearby, if set, hold objects that others are judged by, and that are not reported on.
	// The former win over those among Builds, and the latter rank with them.
	Supplied, Nearby render.Builds

	Targets []*target.Target
	// TargetsFor, if set, picks those of Targets that apply to a build.
	TargetsFor func(*render.Build) ([]*target.Target, error)
	// MethodFor, if set, gives the way to apply that the user states for a path, or "".
	MethodFor func(path string) manifest.Method

	// Root is the path of one side of a change, and Name gives one of its files as a report shows it.
	Root string
	Name func(path string) string
	// Previous is the other side, whose releases this one upgrades.
	Previous *Snapshot
	// Chance is that of render.Environment.
	Chance bool
}

// Snapshot is what a tree sends to its clusters.
type Snapshot struct {
	Inputs
	Index *index.Index
	parts []*part
	// owners holds what installs a set of objects.
	owners map[owner]bool
	// held counts the documents that were parsed for the index and kept for later.
	held atomic.Int64
}

type owner struct{ cluster, name string }

// mostHeld bounds Snapshot.held.
const mostHeld = 4000

// part is a build for some targets.
type part struct {
	render.Build
	targets []*target.Target
	role    index.Role
	// environment is nil unless the build is PerTarget.
	environment *render.Environment
	held        atomic.Pointer[render.Output]
}

// load gives the documents whose text skip lets through. skip may be nil.
func (p *part) load(ctx context.Context, skip func([]byte) bool) (render.Output, error) {
	if skip == nil {
		if output := p.held.Swap(nil); output != nil {
			return *output, nil
		}
	}
	if p.environment == nil {
		return p.Load(ctx, render.Environment{Skip: skip})
	}
	return p.Load(ctx, *p.environment)
}

func (p *part) scope() index.Scope {
	if p.environment == nil {
		return index.Scope{Cluster: p.Cluster}
	}
	return index.Scope{Cluster: p.Cluster, Target: p.environment.Target}
}

// Take reads what objects are judged by: first from files and kustomizations, and then from charts, which may ask
// about the CRDs found so far.
func Take(ctx context.Context, inputs Inputs) (*Snapshot, error) {
	s := &Snapshot{Inputs: inputs, Index: &index.Index{}, owners: map[owner]bool{}}
	var all []*part
	for _, group := range []struct {
		role   index.Role
		builds render.Builds
	}{{index.Supplied, inputs.Supplied}, {index.Nearby, inputs.Nearby}, {index.Reported, inputs.Builds}} {
		plain, charts, err := s.list(group.builds, group.role)
		if err == nil {
			err = s.index(ctx, plain)
		}
		if err == nil {
			charts = s.forEachTarget(charts)
			err = s.index(ctx, charts)
		}
		if err != nil {
			return nil, err
		}
		s.parts = slices.Concat(plain, charts)
		if group.role != index.Reported {
			all = append(all, s.parts...)
		}
	}
	return s, s.indexWanted(ctx, all)
}

func (s *Snapshot) list(builds render.Builds, role index.Role) (plain, charts []*part, _ error) {
	if builds == nil {
		return nil, nil, nil
	}
	for build, err := range builds {
		p := &part{Build: build, targets: s.Targets, role: role}
		if err == nil && role == index.Reported && s.TargetsFor != nil {
			p.targets, err = s.TargetsFor(&p.Build)
		}
		switch {
		case err != nil:
			return nil, nil, err
		case len(p.targets) == 0:
		case p.PerTarget:
			charts = append(charts, p)
		default:
			plain = append(plain, p)
		}
		if role == index.Reported && p.Owner != "" {
			s.owners[owner{p.Cluster, p.Owner}] = true
		}
	}
	return plain, charts, nil
}

// forEachTarget lists the APIs before any of the charts adds its own, so that their order does not matter.
func (s *Snapshot) forEachTarget(charts []*part) []*part {
	var each []*part
	apis := map[index.Scope][]string{}
	for _, chart := range charts {
		for _, t := range chart.targets {
			scope := index.Scope{Cluster: chart.Cluster, Target: t}
			if _, known := apis[scope]; !known {
				apis[scope] = s.Index.ServedAPIs(chart.Cluster, t)
			}
			each = append(each, &part{Build: chart.Build, targets: []*target.Target{t}, role: chart.role, environment: &render.Environment{
				Target: t, CustomAPIs: apis[scope], Chance: s.Chance,
				Upgrade: s.Previous != nil && s.Previous.owners[owner{chart.Cluster, chart.Owner}],
			}})
		}
	}
	return each
}

func (s *Snapshot) index(ctx context.Context, parts []*part) error {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.SkipIndex || p.Base })
	found, err := parallel.Collect(ctx, parts, func(ctx context.Context, p *part) ([]*manifest.Document, error) {
		var skip func([]byte) bool
		if s.held.Load() > mostHeld {
			skip = func(text []byte) bool { return !index.MayHold(text) }
		}
		output, err := p.load(ctx, skip)
		if skip == nil {
			s.held.Add(int64(len(output.Documents)))
			p.held.Store(&output)
		}
		var indexed []*manifest.Document
		for _, d := range output.Documents {
			if p.role == index.Supplied && d.Object == nil && len(d.Problems) > 0 {
				return nil, fmt.Errorf("reading CRDs: %s:%d: %s", d.File, d.Problems[0].At.Line, d.Problems[0].Detail)
			}
			if s.Index.Definition(d) != nil || index.IsForAdmission(d) {
				indexed = append(indexed, d)
			}
		}
		return indexed, err
	})
	for i, documents := range found {
		for _, d := range documents {
			s.Index.Add(d, parts[i].role, parts[i].scope())
		}
	}
	return err
}

// indexWanted reads the tree once more if it has objects for admission, since any other may be a policy's parameter.
func (s *Snapshot) indexWanted(ctx context.Context, others []*part) error {
	kinds := s.Index.Wanted()
	if len(kinds) == 0 {
		return nil
	}
	parts, mayBeWanted := slices.Concat(others, s.parts), mentioning(kinds)
	if slices.Equal(kinds, []string{"Namespace"}) {
		parts = slices.DeleteFunc(parts, func(p *part) bool { return p.SkipNamespaces })
	}
	found, err := parallel.Collect(ctx, parts, func(ctx context.Context, p *part) ([]*manifest.Document, error) {
		output, err := p.load(ctx, func(text []byte) bool { return p.Base || !mayBeWanted(text) })
		return slices.DeleteFunc(output.Documents, func(d *manifest.Document) bool { return !slices.Contains(kinds, d.Text("kind")) }), err
	})
	for i, documents := range found {
		for _, d := range documents {
			s.Index.AddWanted(d, parts[i].role, parts[i].scope())
		}
	}
	return err
}

// Requests gives one for each object on each of its targets.
func (s *Snapshot) Requests(ctx context.Context, operation request.Operation) request.Batches {
	return inBatches(ctx, s.parts, func(ctx context.Context, p *part) (request.Batch, error) {
		output, err := p.load(ctx, nil)
		batch := batchOf(p, p.targets, output)
		batch.Requests = make([]request.Request, 0, len(output.Documents)*len(p.targets))
		for _, d := range output.Documents {
			for _, t := range p.targets {
				batch.Requests = append(batch.Requests, s.request(operation, p, d, t))
			}
		}
		return batch, err
	})
}

func (s *Snapshot) request(operation request.Operation, p *part, d *manifest.Document, t *target.Target) request.Request {
	var stated manifest.Method
	if s.MethodFor != nil {
		stated = s.MethodFor(p.Path)
	}
	r := request.New(operation, d, t, stated)
	r.Cluster = p.Cluster
	return r
}

func batchOf(p *part, targets []*target.Target, output render.Output) request.Batch {
	batch := request.Batch{Build: &p.Build, Targets: targets, PassedOver: output.PassedOver, Files: output.Files}
	for _, unchecked := range output.Unchecked {
		for _, t := range targets {
			unchecked.Bundle = t.Name
			batch.Unchecked = append(batch.Unchecked, unchecked)
		}
	}
	return batch
}

// inBatches takes small parts together, since handing work to another goroutine costs as much as a small file.
func inBatches(ctx context.Context, parts []*part, load func(context.Context, *part) (request.Batch, error)) request.Batches {
	const groupSize = 16 << 10
	groups := func(yield func([]*part, error) bool) {
		start, size := 0, 0
		for i, p := range parts {
			if size += cmp.Or(p.Size, groupSize) * len(p.targets); size >= groupSize || i == len(parts)-1 {
				if !yield(parts[start:i+1], nil) {
					return
				}
				start, size = i+1, 0
			}
		}
	}
	return parallel.Map(ctx, groups, func(ctx context.Context, group []*part) (batches []request.Batch, err error) {
		batches = make([]request.Batch, len(group))
		for i := 0; i < len(group) && err == nil; i++ {
			batches[i], err = load(ctx, group[i])
		}
		return batches, err
	})
}
