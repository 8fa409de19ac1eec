// Package helmfile says what a Helmfile installs in each of its environments. It runs no command and reads no secret.
package helmfile

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
)

// IsStateFile reports whether Helmfile reads a file by itself.
func IsStateFile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".gotmpl")
	return name == "helmfile.yaml" || filepath.Base(filepath.Dir(path)) == "helmfile.d" && strings.HasSuffix(name, ".yaml")
}

// job is a state file, given by its real path, and the folder that it may read in.
type job struct{ File, Top string }

// plan is what a state file installs.
type plan struct {
	Environments []environment
	// Read holds the real paths of the files that it took in.
	Read []string
}

type environment struct {
	Name     string
	Releases []release
	// Failure is why the state cannot be read. IsCertain says that Helmfile could not read it either.
	Failure   string
	IsCertain bool
}

type release struct {
	// File is the real path of the state file that has it.
	File, Name, Namespace string
	// Chart is a real path, unless there is a Repository.
	Chart, Repository, Version string
	Layers                     []helm.Layer
	// Doubt says which values are not known, Gap why it cannot be rendered, and Fault why Helmfile could not either.
	Doubt, Gap, Fault string
}

// Sites gives a site for each environment of a state file, and the real paths of the files that it takes in.
// only, unless it is empty, maps the environments that are wanted to the names of their clusters.
func Sites(ctx context.Context, tree *fleet.Tree, file string, only map[string]string) (sites []*fleet.Site, read []string, _ error) {
	p, err := task.Run(ctx, tree.Host, job{File: file, Top: tree.RepositoryOf(file)})
	if stopped, isStopped := errors.AsType[*worker.StoppedError](err); isStopped {
		p.Environments = []environment{{Name: defaultEnvironment, Failure: stopped.Error(), IsCertain: true}}
	} else if err != nil {
		return nil, nil, err
	}
	for _, env := range p.Environments {
		if len(only) > 0 && only[env.Name] == "" {
			continue
		}
		site := fleet.Start(tree, cmp.Or(only[env.Name], env.Name), nil)
		if env.IsCertain {
			site.Units = append(site.Units, site.Fault(deployerOf(tree, release{File: file}), "Helmfile cannot read it: "+env.Failure))
		} else if env.Failure != "" {
			site.Units = append(site.Units, site.Gap(deployerOf(tree, release{File: file}), env.Failure))
		}
		for _, r := range env.Releases {
			site.Units = append(site.Units, unitOf(ctx, site, r))
		}
		for _, u := range site.Units {
			u.Inputs = append(u.Inputs, p.Read...)
		}
		sites = append(sites, site)
	}
	return sites, p.Read, nil
}

// deployerOf stands a release in its file, which as a template has no positions but its lines.
func deployerOf(tree *fleet.Tree, r release) *fleet.Deployer {
	text, _ := render.ReadFile(tree.Files, r.File) // It has been read once, and only the line is lost.
	object := manifest.ObjectOf(map[string]any{"kind": "release", "metadata": map[string]any{"name": r.Name, "namespace": r.Namespace}})
	return &fleet.Deployer{Real: r.File, Document: &manifest.Document{File: tree.Shown(r.File), Line: render.LineOf(string(text), "name: "+r.Name), Object: object}}
}

func unitOf(ctx context.Context, site *fleet.Site, r release) (u *fleet.Unit) {
	d := deployerOf(site.Tree, r)
	install := fleet.Release{Doubt: r.Doubt, Delivery: manifest.Delivery{Tool: manifest.Helm, CreateOnly: true, InstallOnly: true, Orphaned: true}}
	install.Path, install.Name, install.Namespace = r.Chart, r.Name, r.Namespace
	switch {
	case r.Fault != "":
		u = site.Fault(d, r.Fault)
	case r.Gap != "":
		u = site.Gap(d, r.Gap)
	case r.Repository != "":
		install.Fetched = r.Chart
		install.Path, u = site.Fetched(ctx, d, render.Source{Kind: render.HelmChart, URL: r.Repository, Chart: r.Chart, Version: r.Version})
	}
	if u != nil {
		if u.RestsOn(r.Layers...); filepath.IsAbs(r.Chart) {
			u.Claims = []string{r.Chart}
		}
		return u
	}
	for _, layer := range r.Layers {
		if layer.File == "" {
			install.Overrides.Layers = append(install.Overrides.Layers, layer)
		} else {
			install.AddFile(site.Shown(layer.File), layer.Text)
		}
	}
	return site.Install(ctx, d, install)
}
