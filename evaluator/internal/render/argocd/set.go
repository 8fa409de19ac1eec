package argocd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/templating"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// syntax says which of the two template languages a set uses.
type syntax struct {
	GoTemplate        bool
	GoTemplateOptions []string
}

// expand hands the site the Applications that a set makes.
func (t *tool) expand(ctx context.Context, d *fleet.Deployer) (units []*fleet.Unit, _ error) {
	var spec struct {
		syntax
		Generators    []json.RawMessage
		Template      map[string]any
		TemplatePatch string
		SyncPolicy    struct{ PreserveResourcesOnDeletion bool }
	}
	if !d.Spec(&spec) {
		return []*fleet.Unit{t.Gap(d, "it is not followed, since a value in its spec has the wrong type")}, nil
	}
	e := &expansion{tool: t, set: d, syntax: spec.syntax}
	metadata := map[string]any{"namespace": d.Namespace()}
	if !spec.SyncPolicy.PreserveResourcesOnDeletion {
		metadata["finalizers"] = []any{"resources-finalizer.argocd.argoproj.io"}
	}
	usual := loader.MergeMaps(map[string]any{"apiVersion": d.Text("apiVersion"), "kind": "Application", "metadata": metadata}, spec.Template)

	var applications []*manifest.Document
	for i, text := range spec.Generators {
		made, err := e.applicationsOf(ctx, text, usual, spec.TemplatePatch)
		if _, isUnknown := errors.AsType[unknownError](err); isUnknown {
			units = append(units, t.Gap(d, err.Error()))
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			units = append(units, t.Fault(d, "Argo CD cannot make its Applications: "+err.Error(), "spec", "generators", i))
		}
		applications = append(applications, made...)
	}
	own := t.NewUnit(d, d.File, func(context.Context, render.Environment) (render.Output, error) { return render.Output{}, nil })
	own.SkipIndex, own.Inputs, own.Claims = true, append(own.Inputs, e.inputs...), e.inputs
	t.Receive(own, applications)
	return append(units, own), nil
}

func (e *expansion) applicationsOf(ctx context.Context, text json.RawMessage, template map[string]any, patch string) ([]*manifest.Document, error) {
	all, err := e.generate(ctx, text)
	if err != nil {
		return nil, err
	}
	var kinds map[string]struct{ Template map[string]any }
	_ = json.Unmarshal(text, &kinds) // It has been decoded once already.
	for _, kind := range kinds {
		template = loader.MergeMaps(template, kind.Template)
	}
	encoded, _ := json.Marshal(template) // It came from JSON.
	filled, err := e.fill(ctx, filling{Template: encoded, Patch: patch, Parameters: all})
	var applications []*manifest.Document
	for _, text := range filled {
		made, err := manifest.FromJSON("", text)
		if err != nil {
			return nil, err
		}
		application := e.set.With(made.Object)
		application.Locator, application.Delivery.Kept = templateLocator{e.set.Document}, false
		applications = append(applications, application)
	}
	return applications, err
}

// templateLocator finds a field of an Application in the template that made it.
type templateLocator struct{ set *manifest.Document }

func (l templateLocator) Locate(path manifest.Path) manifest.Position {
	return l.set.Locate(append(manifest.NewPath("spec", "template"), path...))
}

// filling is a JSON template, to be filled in once for each of the parameters.
type filling struct {
	Syntax     syntax
	Template   json.RawMessage
	Patch      string
	Parameters []parameters
	// IsPartial says that what is not known is left for later.
	IsPartial bool
}

type filled struct {
	Texts   []json.RawMessage
	Failure string
}

func (e *expansion) fill(ctx context.Context, f filling) ([]json.RawMessage, error) {
	f.Syntax = e.syntax
	if !f.Syntax.GoTemplate || !bytes.Contains(f.Template, []byte("{{")) && f.Patch == "" {
		return f.run().result()
	}
	// A Go template can loop, and so needs a budget.
	job, _ := json.Marshal(f) // It came from JSON.
	out, err := fillTask.Run(ctx, e.Host, job)
	if err != nil {
		return nil, err
	}
	return out.result()
}

func (f filled) result() ([]json.RawMessage, error) {
	if f.Failure != "" {
		return nil, errors.New(f.Failure)
	}
	return f.Texts, nil
}

var fillTask = worker.Define("applicationset", func(_ context.Context, _ worker.Host, job []byte) filled {
	var f filling
	if err := json.Unmarshal(job, &f); err != nil {
		return filled{Failure: err.Error()}
	}
	return f.run()
})

func (f filling) run() (out filled) {
	for _, p := range f.Parameters {
		text, err := f.once(p)
		if err != nil {
			var public secret.Public
			public.Template(append([]byte(f.Patch), f.Template...))
			return filled{Failure: render.OneLine(public.Message(err.Error()))}
		}
		out.Texts = append(out.Texts, text)
	}
	return out
}

var tag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^{}]*\}\}`) })

func (f filling) once(p parameters) (_ json.RawMessage, err error) {
	values := flat(p)
	fill := func(text string) string {
		if !strings.Contains(text, "{{") {
			return text
		}
		if !f.Syntax.GoTemplate {
			return tag().ReplaceAllStringFunc(text, func(found string) string {
				if value, isKnown := values[strings.TrimSpace(found[2:len(found)-2])]; isKnown {
					return value
				}
				return found
			})
		}
		out, failure := f.execute(text, p)
		if failure != nil && f.IsPartial {
			return text
		}
		err = cmp.Or(err, failure)
		return out
	}
	var tree any
	if err := utiljson.Unmarshal(f.Template, &tree); err != nil {
		return nil, err
	}
	tree = eachText(tree, fill)
	if object, isMap := tree.(map[string]any); isMap && f.Patch != "" {
		var patch map[string]any
		failure := yaml.Unmarshal([]byte(fill(f.Patch)), &patch)
		tree, err = loader.MergeMaps(object, patch), cmp.Or(err, failure)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

func (f filling) execute(text string, p parameters) (string, error) {
	t := template.New("template").Funcs(templating.Functions()).Funcs(template.FuncMap{
		"normalize": normalized,
		"slugify":   func(arguments ...any) string { return normalized(fmt.Sprint(arguments[len(arguments)-1])) },
	})
	if f.IsPartial || slices.Contains(f.Syntax.GoTemplateOptions, "missingkey=error") {
		t = t.Option("missingkey=error")
	}
	var out strings.Builder
	t, err := t.Parse(text)
	if err == nil {
		err = t.Execute(&out, p)
	}
	return out.String(), err
}

func eachText(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i, item := range value {
			value[i] = eachText(item, change)
		}
	case map[string]any:
		changed := make(map[string]any, len(value))
		for key, item := range value {
			changed[change(key)] = eachText(item, change)
		}
		return changed
	}
	return value
}
