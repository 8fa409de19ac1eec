package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// Build is a folder to build. It must not be copied once used.
type Build struct {
	// Dir is as the user would write it.
	Dir string
	// Repository is the real path of the folder in which a kustomization may read files beyond its own.
	Repository string
	// Flux is nil for a kustomization that is built as it stands.
	Flux    *Flux
	Overlay render.Overlay

	mutex sync.Mutex
	built *built
}

// built is the text that a build gave. Documents take many times the memory, so they are made anew for each call.
type built struct {
	objects   []object
	omissions []remark
	failure   *remark
	// unbuilt holds the real paths of the resource files that are checked as they stand, since their build failed.
	unbuilt []string
}

type object struct {
	text []byte
	// file is the real path of the file that the object came from, or of the kustomization that generated it.
	file      string
	generated bool
}

// Output builds the folder once, and gives its objects on each call.
func (b *Build) Output(ctx context.Context) (render.Output, error) {
	b.mutex.Lock()
	if b.built == nil {
		outcome := b.run(ctx)
		if ctx.Err() != nil {
			b.mutex.Unlock()
			return render.Output{}, ctx.Err()
		}
		b.built = outcome
	}
	b.mutex.Unlock()
	return b.output(b.built), nil
}

// oneAtATime guards kustomize's OpenAPI state, which is global.
var oneAtATime sync.Mutex

func (b *Build) run(ctx context.Context) *built {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()

	root := render.RealPath(b.Dir)
	outcome, ok := b.attempt(ctx, root)
	if !ok {
		b.salvage(ctx, outcome, b.rootKustomization(root), map[string]bool{root: true})
	}
	return outcome
}

// attempt forgives more with each try, but only where something was left out.
func (b *Build) attempt(ctx context.Context, root string) (outcome *built, ok bool) {
	for allowed := strict; ; allowed++ {
		s := newScreen(ctx, b, root, allowed)
		objects, err := s.objects()
		if s.hasOpenAPI {
			openapi.ResetOpenAPI()
		}
		outcome = &built{objects: objects, omissions: s.omissions}
		if err == nil {
			return outcome, true
		}
		failure, isCertain := s.explain(err)
		switch {
		case isCertain || len(s.omissions) == 0:
			outcome.failure = &failure
			return outcome, false
		case allowed == noReplacements:
			failure.text = "it cannot be built without what is left out, so its resources are checked as they stand"
			outcome.omissions = append(outcome.omissions, failure)
			return outcome, false
		}
	}
}

// salvage gathers what can be checked of a kustomization that does not build: its bases, and its files unpatched.
func (b *Build) salvage(ctx context.Context, outcome *built, k *Kustomization, seen map[string]bool) {
	if k == nil {
		return
	}
	outcome.unbuilt = append(outcome.unbuilt, k.Resources...)
	for _, dir := range slices.Concat(k.Bases, k.Components) {
		inner := Read(b.Overlay, dir)
		if seen[dir] || inner == nil {
			continue
		}
		seen[dir] = true
		if !inner.IsComponent {
			if base, ok := (&Build{Repository: b.Repository, Overlay: b.Overlay}).attempt(ctx, dir); ok {
				outcome.objects = append(outcome.objects, base.objects...)
				continue
			}
		}
		b.salvage(ctx, outcome, inner, seen)
	}
}

// Root gives what the build starts from, with Flux's additions. It is nil for a folder without a kustomization.
func (b *Build) Root() *Kustomization {
	return b.rootKustomization(render.RealPath(b.Dir))
}

func (b *Build) rootKustomization(root string) *Kustomization {
	k := Read(b.Overlay, root)
	if b.Flux == nil {
		return k
	}
	if k == nil {
		k = b.generated(root)
	}
	b.Flux.amend(&k.spec)
	k.resolve()
	return k
}

// generated gives the kustomization that Flux writes for a folder without one.
func (b *Build) generated(root string) *Kustomization {
	return &Kustomization{
		File: filepath.Join(root, "kustomization.yaml"), files: b.Overlay,
		spec: types.Kustomization{Resources: slices.Clone(b.Flux.Generated)},
	}
}

func (s *screen) run(dir string) (resources []*resource.Resource, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it crashes: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	// Flux and many scripts lift this restriction; the screen has its own. It also keeps kustomize from resolving
	// links, after which the screen would not know a kustomization by its name.
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(s, dir)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

func (s *screen) objects() ([]object, error) {
	resources, err := s.run(s.root)
	if err != nil {
		return nil, err
	}
	fillVars(resources, s.vars)
	objects := make([]object, len(resources))
	for i, r := range resources {
		if objects[i], err = s.object(r); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

const fluxSubstitute = "kustomize.toolkit.fluxcd.io/substitute"

func (s *screen) object(r *resource.Resource) (o object, err error) {
	o.file, o.generated = filepath.Join(s.root, "kustomization.yaml"), true
	// A patch may have replaced the annotation that holds the origin.
	if origin, _ := r.GetOrigin(); origin != nil {
		o.file, o.generated = cmp.Or(origin.Path, origin.ConfiguredIn), origin.Path == ""
		o.file = render.RealPath(filepath.Join(s.root, o.file))
	}
	if err := r.SetOrigin(nil); err != nil {
		return o, err
	}
	if o.text, err = r.MarshalJSON(); err != nil || !bytes.Contains(o.text, []byte("${")) {
		return o, err
	}
	if r.GetLabels()[fluxSubstitute] == "disabled" || r.GetAnnotations()[fluxSubstitute] == "disabled" {
		return o, nil
	}

	// Variables are filled into the YAML text, so that "replicas: ${COUNT}" becomes a number.
	unfilled, err := r.AsYAML()
	var values map[string]string
	if s.build.Flux != nil {
		values = s.build.Flux.PostBuild.Substitute
	}
	if filled := render.Substitute(unfilled, values); !bytes.Equal(filled, unfilled) && isOneObject(filled) {
		o.text = filled
	}
	return o, err
}
