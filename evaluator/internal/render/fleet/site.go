package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// Tool is Flux, Argo CD or Helmfile, for one Site.
type Tool interface {
	// Deploys reports whether an object tells the tool to install something.
	Deploys(*manifest.Document) bool
	// Waits reports whether a deployer names something that the site may yet be given.
	Waits(*Deployer) bool
	// Learn is shown every deployer of a wave before any is planned.
	Learn(context.Context, *Deployer)
	// Plan gives what a deployer installs.
	Plan(context.Context, *Deployer) ([]*Unit, error)
	// Finish gives the faults that show once all is known.
	Finish() []*Unit
}

// Deployer is an object that tells a tool to install something.
type Deployer struct {
	*manifest.Document
	// From is the unit that holds it, or nil at the root.
	From *Unit
	// Real is the real path of its file.
	Real string

	// spec is the JSON of the object's spec, once it has been asked for.
	spec []byte
}

// Name gives "Kustomization flux-system/apps".
func (d *Deployer) Name() string {
	return d.Text("kind") + " " + strings.TrimPrefix(d.Namespace()+"/"+d.Text("metadata", "name"), "/")
}

// Chain names the deployers from the root down to this one.
func (d *Deployer) Chain() string {
	if d.From == nil {
		return d.Name()
	}
	return d.From.Of.Chain() + " > " + d.Name()
}

// Spec decodes the object's spec, and reports whether its values have the right types.
func (d *Deployer) Spec(into any) bool {
	if d.spec == nil {
		d.spec, _ = json.Marshal(manifest.Native(manifest.ValueAt(d.Object, "spec"))) // Native gives only what JSON can hold.
	}
	return json.Unmarshal(d.spec, into) == nil
}

// Site is what one root leads to. It is for one goroutine at a time.
type Site struct {
	*Tree
	// Name is that of the cluster, or "" for objects that no root is known to lead to.
	Name  string
	Units []*Unit
	// Deployers is in the order in which they were planned.
	Deployers []*Deployer
	// IsWhole says that the root is all that the cluster is given, so that a name which is not found is a mistake.
	IsWhole bool
	// IsAnchored says that no parent which is not in sight can still patch the objects.
	IsAnchored bool
	// Elsewhere reports whether another root, which may go to the same cluster, has an object. It may be nil.
	Elsewhere func(kind, name string) bool

	tools   []Tool
	objects map[reference][]*manifest.Document
	pending []*Deployer
	planned map[string]*Deployer
	// hasGaps says that the objects of some unit are not known.
	hasGaps bool
	// prefetching is set during a trial of the plans.
	prefetching *sync.WaitGroup
}

type reference struct{ kind, name string }

// maxDeployers ends a tree that makes new deployers without end.
const maxDeployers = 20_000

// Start gives a site that has the objects of its root.
func Start(tree *Tree, name string, tools []func(*Site) Tool) *Site {
	s := &Site{Tree: tree, Name: name, objects: map[reference][]*manifest.Document{}, planned: map[string]*Deployer{}}
	for _, tool := range tools {
		s.tools = append(s.tools, tool(s))
	}
	return s
}

// Receive takes objects of the cluster. from is nil for those of the root.
func (s *Site) Receive(from *Unit, documents []*manifest.Document) {
	for _, d := range documents {
		if d.Object == nil {
			continue
		}
		key := reference{d.Text("kind"), d.Text("metadata", "name")}
		s.objects[key] = append(s.objects[key], d)
		if s.toolOf(d) == nil {
			continue
		}
		deployer := &Deployer{Document: d, From: from, Real: s.Files.RealPath(d.File)}
		if from != nil && from.IsFetched {
			deployer.Real = from.Of.Real
		}
		if identity := d.Group() + " " + deployer.Name(); s.planned[identity] == nil {
			s.planned[identity], s.pending = deployer, append(s.pending, deployer)
		}
	}
}

func (s *Site) toolOf(d *manifest.Document) Tool {
	for _, tool := range s.tools {
		if tool.Deploys(d) {
			return tool
		}
	}
	return nil
}

// Find gives an object of the cluster, or nil. One whose namespace is not known is found in any.
func (s *Site) Find(kind, namespace, name string) *manifest.Document {
	for _, d := range slices.Backward(s.objects[reference{kind, name}]) {
		if own := d.Namespace(); own == namespace || own == "" || namespace == "" {
			return d
		}
	}
	return nil
}

// All gives the objects of a kind, by name.
func (s *Site) All(kind string) []*manifest.Document {
	var all []*manifest.Document
	for key, documents := range s.objects {
		if key.kind == kind {
			all = append(all, documents...)
		}
	}
	slices.SortStableFunc(all, func(a, b *manifest.Document) int {
		return cmp.Or(cmp.Compare(a.Text("metadata", "name"), b.Text("metadata", "name")), cmp.Compare(a.Namespace(), b.Namespace()))
	})
	return all
}

// Lacks words the absence of an object, and says whether the tree is enough to know that nothing makes it.
func (s *Site) Lacks(kind, namespace, name string) (words string, isCertain bool) {
	var names []string
	for _, d := range s.All(kind) {
		names = append(names, d.Text("metadata", "name"))
	}
	hint := nearmiss.Hint(name, names)
	if others := s.objects[reference{kind, name}]; len(others) > 0 {
		hint = "; there is one in the namespace " + others[0].Namespace()
	}
	words = fmt.Sprintf("the cluster is given no %s %s%s", kind, strings.TrimPrefix(namespace+"/"+name, "/"), hint)
	isElsewhere := s.Elsewhere != nil && s.Elsewhere(kind, name)
	return words, s.IsWhole && !isElsewhere && !strings.Contains(name, "${") && (!s.hasGaps || hint != "")
}

// Seed gives the deployer at the root whose unit passes the test, as that unit builds it, or nil if there is none.
func (s *Site) Seed(ctx context.Context, test func(*Unit) bool) (*manifest.Document, error) {
	units, err := s.plan(ctx, slices.DeleteFunc(slices.Clone(s.pending), func(d *Deployer) bool { return d.Text("kind") != "Kustomization" }))
	at := slices.IndexFunc(units, test)
	if err != nil || at < 0 {
		return nil, err
	}
	seed := units[at].Of
	output, err := units[at].Load(ctx, render.Environment{Skip: func(text []byte) bool { return !MayDeploy(text) }})
	for _, d := range output.Documents {
		if d.Object != nil && (&Deployer{Document: d}).Name() == seed.Name() && s.toolOf(d) != nil {
			return d, err
		}
	}
	return seed.Document, err
}

// Follow plans and builds in waves, until no deployer is left. One that waits for an object goes last.
func (s *Site) Follow(ctx context.Context) error {
	for len(s.pending) > 0 {
		wave := s.nextWave()
		if len(s.Deployers) > maxDeployers {
			s.Units = append(s.Units, s.Gap(wave[0], fmt.Sprintf("the cluster has more than %d such objects, and the rest are not followed", maxDeployers)))
			break
		}
		units, err := s.plan(ctx, wave)
		if err != nil {
			return err
		}
		if err := s.Build(ctx, units); err != nil {
			return err
		}
	}
	for _, tool := range s.tools {
		s.Units = append(s.Units, tool.Finish()...)
	}
	s.Units = append(s.Units, s.rivals()...)
	for _, unit := range s.Units {
		unit.documents = nil
	}
	s.objects, s.planned = nil, nil
	return nil
}

func (s *Site) nextWave() []*Deployer {
	// What gives a site further objects goes before a release, which can only take.
	for _, isReady := range []func(*Deployer) bool{
		func(d *Deployer) bool { return !s.toolOf(d.Document).Waits(d) },
		func(d *Deployer) bool { return d.Text("kind") != "HelmRelease" },
		func(*Deployer) bool { return true },
	} {
		var wave, rest []*Deployer
		for _, d := range s.pending {
			if isReady(d) {
				wave = append(wave, d)
			} else {
				rest = append(rest, d)
			}
		}
		if wave != nil {
			s.pending = rest
			return wave
		}
	}
	return nil
}

func (s *Site) plan(ctx context.Context, wave []*Deployer) (units []*Unit, _ error) {
	for _, d := range wave {
		s.toolOf(d.Document).Learn(ctx, d)
	}
	// Plans are made one after another. A trial starts their downloads side by side.
	if s.Sources != nil && s.Sources.IsOnline() {
		s.prefetching = &sync.WaitGroup{}
		defer s.prefetching.Wait()
		for _, d := range wave {
			_, _ = s.toolOf(d.Document).Plan(ctx, d) // The real plan meets the same error.
		}
		s.prefetching = nil
	}
	for _, d := range wave {
		planned, err := s.toolOf(d.Document).Plan(ctx, d)
		if err != nil {
			return nil, err
		}
		units, s.Deployers = append(units, planned...), append(s.Deployers, d)
	}
	return units, nil
}

// Build adds units to the site, and receives the objects of those that may lead further.
func (s *Site) Build(ctx context.Context, units []*Unit) error {
	outputs, err := parallel.Collect(ctx, units, func(ctx context.Context, u *Unit) (render.Output, error) {
		if !u.Leads {
			return render.Output{}, nil
		}
		return u.Load(ctx, render.Environment{Target: s.Target})
	})
	for i, output := range outputs {
		isBroken := slices.ContainsFunc(output.Documents, func(d *manifest.Document) bool { return d.Object == nil })
		s.hasGaps = s.hasGaps || isBroken || output.Incomplete && len(output.Documents) == 0
		units[i].documents, s.Units = output.Documents, append(s.Units, units[i])
		// The resources of a failed build lack their patches, and are never applied.
		if !isBroken {
			s.Receive(units[i], output.Documents)
		}
	}
	return err
}
