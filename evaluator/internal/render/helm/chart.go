// Package helm renders a chart for a target as Helm 4 would install or upgrade it, without a cluster or a network.
package helm

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// MadeUpName is the name of a release that nobody has named. It is that of `helm template`.
const MadeUpName = "release-name"

// Install is a chart, and how it is installed.
type Install struct {
	// Path is a folder or an archive.
	Path string
	// Name and Namespace are the release's. They may be empty.
	Name, Namespace string
	// Sets take the place of the chart's defaults alone. Overrides go on top of every set.
	Sets      []Values
	Overrides Values
	// Exact says that a tool installs the chart with just these values. What fails is then an error, and its
	// ci/*-values.yaml are not rendered.
	Exact bool
	// ValuesFiles are files of the chart that are merged to take the place of its values.yaml.
	ValuesFiles          []string
	IgnoreMissingFiles   bool
	SkipCRDs, SkipSchema bool
	// Templated says that the tool only runs `helm template`, and so keeps no record of a release.
	Templated bool
}

// Chart renders an Install once for each cluster. It is safe for concurrent use.
type Chart struct {
	Install
	Host worker.Host
	// APIs adds to what the target serves.
	APIs []string
	// Delivery is that of all objects. Its CreateOnly and InstallOnly hold for crds/ alone.
	Delivery manifest.Delivery

	mutex      sync.Mutex
	renderings map[renderingKey]func() (*rendering, error)
	// stopped spares the other targets the wait for a build that does not end.
	stopped *worker.StoppedError
}

type renderingKey struct {
	target          *target.Target
	apis, name      string
	upgrade, chance bool
}

// Output gives the objects of every set of values. isApplication is false for a library chart, and for an archive
// of something else. A chart at fault is no error, but a document with a problem.
func (c *Chart) Output(ctx context.Context, env render.Environment) (output render.Output, isApplication bool, err error) {
	r, err := c.render(ctx, env, c.Name)
	if err != nil {
		return output, false, err
	}
	output = c.assemble(r, env.Upgrade)
	if c.Name == "" {
		c.offerOtherNames(ctx, env, r.ChartName, output.Documents)
	}
	return output, r.IsApplication, nil
}

func (c *Chart) render(ctx context.Context, env render.Environment, name string) (*rendering, error) {
	key := renderingKey{env.Target, strings.Join(env.CustomAPIs, ","), name, env.Upgrade, env.Chance}
	c.mutex.Lock()
	if c.renderings == nil {
		c.renderings = map[renderingKey]func() (*rendering, error){}
	}
	once := c.renderings[key]
	if once == nil {
		job := job{Install: c.Install, Cluster: ClusterOf(env.Target, slices.Concat(env.CustomAPIs, c.APIs)), Upgrade: env.Upgrade, Chance: env.Chance}
		job.Name = name
		once = sync.OnceValues(func() (*rendering, error) { return c.run(ctx, job) })
		c.renderings[key] = once
	}
	c.mutex.Unlock()
	return once()
}

func (c *Chart) run(ctx context.Context, j job) (*rendering, error) {
	c.mutex.Lock()
	stopped := c.stopped
	c.mutex.Unlock()
	if stopped == nil {
		r, err := task.Run(ctx, c.Host, j)
		var isStopped bool
		if stopped, isStopped = errors.AsType[*worker.StoppedError](err); !isStopped {
			r.share()
			return &r, err
		}
		c.mutex.Lock()
		c.stopped = stopped
		c.mutex.Unlock()
	}
	failure := remark{File: filepath.Join(c.Path, chartutil.ChartfileName), Cause: render.BuildStopped, Text: stopped.Error()}
	return &rendering{IsApplication: true, Releases: []renderedRelease{{Failures: []remark{failure}}}}, nil
}

// offerOtherNames lets a fault that only the made-up name causes be told from a real one. The names tried are the
// chart's own, which most releases have, and the shortest.
func (c *Chart) offerOtherNames(ctx context.Context, env render.Environment, chartName string, documents []*manifest.Document) {
	type place struct {
		build, file string
		rank        int
	}
	placesOf := func(documents []*manifest.Document) map[place]*manifest.Document {
		places, counts := map[place]*manifest.Document{}, map[place]int{}
		for _, d := range documents {
			file := place{build: d.Build, file: d.File}
			places[place{d.Build, d.File, counts[file]}] = d
			counts[file]++
		}
		return places
	}
	others := sync.OnceValue(func() (others []map[place]*manifest.Document) {
		for _, name := range []string{chartName, "a"} {
			// Without it, the findings stand as they are.
			if r, err := c.render(context.WithoutCancel(ctx), env, name); err == nil {
				others = append(others, placesOf(c.assemble(r, env.Upgrade).Documents))
			}
		}
		return others
	})
	for at, d := range placesOf(documents) {
		if d.Object == nil || !bytes.Contains(d.Raw(), []byte(MadeUpName)) {
			continue
		}
		d.Variants = func() (variants []*manifest.Document) {
			for _, renamed := range others() {
				if variant := renamed[at]; variant != nil && variant.Text("kind") == d.Text("kind") {
					variants = append(variants, variant)
				}
			}
			return variants
		}
	}
}

// Template renders within the build that calls it, as `helm template` does. Its error is the first thing that kept a
// part of the chart from being rendered, and holds no value.
func Template(ctx context.Context, host worker.Host, install Install, on Cluster) (documents []string, err error) {
	install.Exact, install.Templated = true, true
	for _, one := range renderChart(ctx, host, job{Install: install, Cluster: on}).Releases {
		if obstacles := slices.Concat(one.Failures, one.Gaps); len(obstacles) > 0 {
			return nil, &TemplateError{Text: filepath.Base(obstacles[0].File) + ": " + obstacles[0].Text, IsCertain: len(one.Failures) > 0}
		}
		for _, file := range one.Files {
			for _, p := range file.Pieces {
				if p.UnknownHook == "" {
					documents = append(documents, file.Text[p.Start:p.End])
				}
			}
		}
	}
	return documents, nil
}

// TemplateError is a chart that Template could not render. IsCertain says that Helm could not either.
type TemplateError struct {
	Text      string
	IsCertain bool
}

func (e *TemplateError) Error() string { return e.Text }
