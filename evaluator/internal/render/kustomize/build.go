package kustomize

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Job is a folder to build.
type Job struct {
	// Dir is as the user would write it.
	Dir string
	// Repository is the real path of the folder in which a kustomization may read files beyond its own.
	Repository string
	// Amendment is nil for a kustomization that is built as it stands.
	Amendment *Amendment
	// Cluster is what the charts under helmCharts see.
	Cluster helm.Cluster
	// Inline holds the contents of the Amendment's generated resources, if they are no files.
	Inline [][]byte
	// IsShared asks for built.Observed.
	IsShared bool
}

// Build does a Job once. It is safe for concurrent use.
type Build struct {
	Job
	Host worker.Host
	// Unamended, if set, is the build of the same folder as it stands, which an idle amendment need not repeat.
	Unamended *Build

	mutex sync.Mutex
	built *built
}

// built is the text that a build gave. Documents take many times the memory, so they are made anew for each call.
type built struct {
	Objects   []object
	Omissions []remark
	Failure   *remark
	IsStopped bool
	// Unbuilt holds the real paths of the resource files that are checked as they stand, since their build failed.
	Unbuilt []string
	// Kinds are those of the objects, as they are written and as they are built.
	Kinds    []string
	Observed workspace.Observations
	// Basis is that of render.Output. Only a shared build that lacks objects has one.
	Basis string
}

type object struct {
	// Text is JSON.
	Text []byte
	From origin
}

var task = worker.Define("kustomize", func(ctx context.Context, host worker.Host, job Job) built {
	observations := func() workspace.Observations { return nil }
	if job.IsShared {
		host.Files, observations = host.Files.Observed()
	}
	root := host.Files.RealPath(job.Dir)
	outcome, ok := attempt(ctx, host, job, root)
	if !ok && job.Inline == nil {
		salvage(ctx, host, job, &outcome, job.Root(host.Files), map[string]bool{root: true})
	}
	if outcome.Observed = observations(); job.IsShared && (!ok || len(outcome.Omissions) > 0) {
		outcome.Basis = job.digest() + outcome.Observed.Digest()
	}
	return outcome
})

func (b *Build) run(ctx context.Context) (*built, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.built != nil {
		return b.built, nil
	}
	if same, err := b.unamended(ctx); same != nil || err != nil {
		b.built = same
		return same, err
	}
	job := b.Job
	var key string
	if job.IsShared = b.Host.Shared != nil; job.IsShared {
		key = job.digest()
		known, _ := b.Host.Shared.Load(key)
		if other, isKnown := known.(*built); isKnown && b.Host.Files.Repeats(other.Observed) {
			b.built = other
			return other, nil
		}
	}
	outcome, err := task.Run(ctx, b.Host, job)
	if stopped, isStopped := errors.AsType[*worker.StoppedError](err); isStopped {
		outcome = built{Failure: &remark{File: b.Root(b.Host.Files).File, Text: stopped.Error()}, IsStopped: true}
	} else if err != nil {
		return nil, err
	} else if job.IsShared {
		b.Host.Shared.Store(key, &outcome)
	}
	b.built = &outcome
	return b.built, nil
}

// unamended gives the outcome of the folder as it stands if the amendment makes no difference to it, and else nil.
// A cluster's root is such a folder: it is built to find its Kustomization, and then as that amends it.
func (b *Build) unamended(ctx context.Context) (*built, error) {
	if b.Unamended == nil || b.Unamended.Repository != b.Repository {
		return nil, nil
	}
	outcome, err := b.Unamended.run(ctx)
	if err != nil || outcome.Failure != nil || len(outcome.Omissions) > 0 || !b.Amendment.isIdleOn(outcome.Kinds) {
		return nil, err
	}
	if len(b.Amendment.Patches) == 0 {
		return outcome, nil
	}
	// A patch that finds no target must still be well formed.
	alone := &Build{Host: b.Host, Job: Job{Dir: b.Dir, Repository: b.Repository, Amendment: &Amendment{Generates: true, Patches: b.Amendment.Patches}}}
	if trial, err := alone.run(ctx); err != nil || trial.Failure != nil {
		return nil, err
	}
	return outcome, nil
}

// attempt forgives more with each try, but only where something was left out.
func attempt(ctx context.Context, host worker.Host, job Job, root string) (outcome built, ok bool) {
	for allowed, asksOrigins := strict, false; ; {
		g := newGuard(ctx, host, job, root, allowed)
		g.asksOrigins = asksOrigins
		objects, err := g.objects()
		if g.hasOpenAPI {
			openapi.ResetOpenAPI() // Its state is global.
		}
		if errors.Is(err, errOriginInDoubt) {
			asksOrigins = true
			continue
		}
		outcome = built{Objects: objects, Omissions: g.omissions, Kinds: slices.AppendSeq(g.builtKinds, maps.Keys(g.listed))}
		if err == nil {
			return outcome, true
		}
		failure, isCertain := g.explain(err)
		switch {
		case isCertain || len(g.omissions) == 0:
			outcome.Failure = &failure
			return outcome, false
		case allowed == noReplacements:
			failure.Text = "it cannot be built without what is left out, so its resources are checked as they stand"
			outcome.Omissions = append(outcome.Omissions, failure)
			return outcome, false
		}
		allowed++
	}
}

var errOriginInDoubt = errors.New("it is not known where an object came from")

// salvage gathers what can be checked of a kustomization that does not build: its bases, and its files unpatched.
func salvage(ctx context.Context, host worker.Host, job Job, outcome *built, k *Kustomization, seen map[string]bool) {
	if k == nil {
		return
	}
	job.Amendment = nil
	outcome.Unbuilt = append(outcome.Unbuilt, k.Resources...)
	for _, dir := range slices.Concat(k.Bases, k.Components) {
		inner := Read(host.Files, dir)
		if seen[dir] || inner == nil {
			continue
		}
		seen[dir] = true
		if !inner.IsComponent {
			if base, ok := attempt(ctx, host, job, dir); ok {
				outcome.Objects = append(outcome.Objects, base.Objects...)
				continue
			}
		}
		salvage(ctx, host, job, outcome, inner, seen)
	}
}

func (j Job) digest() string {
	text, _ := json.Marshal(j) // It holds only text and numbers.
	return fmt.Sprintf("kustomize %x", sha256.Sum256(text))
}

// Root gives what the build starts from, as amended. It is nil for a folder without a kustomization.
func (j Job) Root(files *workspace.Workspace) *Kustomization {
	root := files.RealPath(j.Dir)
	k := Read(files, root)
	if j.Amendment == nil {
		return k
	}
	if k == nil {
		k = j.Amendment.generated(files, root)
	}
	j.Amendment.amend(&k.spec)
	k.resolve()
	return k
}

func (g *guard) run(dir string) (resources []*resource.Resource, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it crashes: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	// Flux and many scripts lift this restriction; the guard has its own. It also keeps kustomize from resolving
	// links, after which the guard would not know a kustomization by its name.
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(g, dir)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

func (g *guard) objects() ([]object, error) {
	resources, err := g.run(g.root)
	if err != nil {
		return nil, err
	}
	objects := make([]object, len(resources))
	for i, r := range resources {
		if objects[i], err = g.object(r); err != nil {
			return nil, err
		}
		if kind := r.GetKind(); g.listed[kind] == nil {
			g.builtKinds = append(g.builtKinds, kind)
		}
	}
	return objects, nil
}

// release is that of the kustomize program which the linked library belongs to. The library itself does not know it.
const release = "v5.8.1"

func (g *guard) object(r *resource.Resource) (o object, err error) {
	var isCertain bool
	if o.From, isCertain = g.originOf(r); !isCertain {
		return o, errOriginInDoubt
	}
	if g.asksOrigins && !slices.Contains(g.buildMetadata, types.OriginAnnotations) {
		err = r.SetOrigin(nil)
	}
	if labels := r.GetLabels(); err == nil && slices.Contains(g.buildMetadata, types.ManagedByLabelOption) {
		labels[konfig.ManagedbyLabelKey] = "kustomize-" + release
		err = r.SetLabels(labels)
	}
	if err == nil {
		o.Text, err = r.MarshalJSON()
	}
	return o, err
}
