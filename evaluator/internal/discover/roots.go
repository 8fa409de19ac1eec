package discover

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Root is a cluster that the settings name.
type Root struct {
	Name string
	// Path is the folder or chart that it is bootstrapped from, and Values what such a chart is installed with.
	Path   string
	Values []string
	// Environment is Helmfile's.
	Environment string
}

// root is a place from which a GitOps tool may start.
type root struct {
	dir  place
	name string
	// files, folders and chart give its objects: plain files, kustomizations, or one set of values of a chart.
	files   []*file
	folders []place
	chart   *helm.Chart
	rank    int
}

// The ranks of roots. One that an earlier root leads to is none.
const (
	configured = iota
	// underClusters is a folder such as clusters/production, or one that has Flux's own objects.
	underClusters
	// deploysTrees has Kustomizations or Applications, and deploysCharts only HelmReleases.
	deploysTrees
	deploysCharts
)

// findRoots lists every folder, outermost kustomization and chart with deployers.
func (s *Tree) findRoots(ctx context.Context) []*root {
	inner := map[string]bool{}
	for _, dir := range s.found {
		s.reach(s.at(dir.real), inner)
	}
	byReal := map[string]*file{}
	var roots []*root
	byFolder := map[string]*root{}
	add := func(dir place, deploysTree bool) *root {
		if byFolder[dir.real] == nil {
			byFolder[dir.real] = &root{dir: dir, rank: deploysCharts}
			roots = append(roots, byFolder[dir.real])
		}
		if r := byFolder[dir.real]; deploysTree {
			r.rank = deploysTrees
		}
		return byFolder[dir.real]
	}
	for _, f := range s.walked.files {
		if byReal[f.real] = f; f.mayDeploy && !inner[f.real] && f.stream == nil {
			add(place{filepath.Dir(f.path), filepath.Dir(f.real)}, f.mayDeployTree)
		}
	}
	for _, dir := range s.found {
		if k := s.at(dir.real); !inner[dir.real] && !k.IsComponent {
			for path := range s.reach(k, map[string]bool{}) {
				if f := cmp.Or(byReal[path], s.outside(path)); f.mayDeploy {
					add(dir, f.mayDeployTree)
				}
			}
		}
	}
	for _, c := range s.options.Roots {
		if dir := (place{c.Path, s.files.RealPath(c.Path)}); c.Path != "" && s.isWalked(dir.real) && !s.files.Exists(filepath.Join(c.Path, chartFile)) {
			r := add(dir, true)
			r.name, r.rank = c.Name, configured
		}
	}
	for _, r := range roots {
		s.describe(r, inner)
	}
	roots = append(roots, s.chartRoots(ctx)...)
	slices.SortStableFunc(roots, func(a, b *root) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(depthOf(a.dir.real), depthOf(b.dir.real)), cmp.Compare(a.dir.real, b.dir.real))
	})
	return roots
}

func depthOf(path string) int {
	return strings.Count(path, string(filepath.Separator))
}

// outside looks at a file that a kustomization reads from beyond the user's paths.
func (s *Tree) outside(path string) *file {
	f := &file{}
	if !s.isWalked(path) && render.HasManifestExtension(path) {
		content, _ := render.ReadFile(s.files, path) // The build reports a file that cannot be read.
		f.look(content)
	}
	return f
}

func (s *Tree) isWalked(path string) bool {
	return slices.ContainsFunc(s.walked.roots, func(r place) bool { return workspace.Within(r.real, path) })
}

// describe names a root, and gives it its files. That of a cluster has all that lies below it.
func (s *Tree) describe(r *root, inner map[string]bool) {
	within, _ := filepath.Rel(s.repositoryOf(r.dir.real), r.dir.real) // It lies below.
	steps := strings.Split(filepath.ToSlash(within), "/")
	if last := len(steps) - 1; steps[last] == "flux-system" && last > 0 {
		steps = steps[:last]
	}
	name := steps[len(steps)-1]
	if at := slices.Index(steps, "clusters"); at >= 0 && at < len(steps)-1 && r.rank <= deploysTrees {
		name, r.rank = strings.Join(steps[at+1:], "/"), min(r.rank, underClusters)
	} else if r.rank == deploysTrees && s.files.Exists(filepath.Join(r.dir.real, "flux-system")) {
		r.rank = underClusters
	}
	if name == "." {
		name = "cluster"
	}
	r.name = cmp.Or(r.name, name)

	holds := func(dir string) bool {
		return dir == r.dir.real || r.rank <= underClusters && !s.kustomized[r.dir.real] && workspace.Within(r.dir.real, dir)
	}
	for _, f := range s.walked.files {
		if holds(filepath.Dir(f.real)) && !inner[f.real] && f.mayBeManifest {
			r.files = append(r.files, f)
		}
	}
	for _, dir := range s.found {
		if holds(dir.real) && (!inner[dir.real] || dir.real == r.dir.real) && !s.at(dir.real).IsComponent {
			r.folders = append(r.folders, dir)
		}
	}
}

// chartRoots gives a root for each set of values of a chart that renders deployers, as an app of apps does.
func (s *Tree) chartRoots(ctx context.Context) (roots []*root) {
	for _, c := range s.charts {
		if c.Mentions(ctx, func(text []byte) bool {
			return fleet.MayDeploy(text) && !bytes.Contains(text, []byte("CustomResourceDefinition"))
		}) {
			r := &root{dir: place{c.Path, s.files.RealPath(c.Path)}, chart: c, rank: deploysTrees}
			if s.isConfigured(c) {
				r.rank = configured
			}
			roots = append(roots, r)
		}
	}
	return roots
}

func (s *Tree) rootNamed(name string) bool {
	return slices.ContainsFunc(s.options.Roots, func(r Root) bool { return r.Name == name })
}

// objectsOf gives the objects of a root, in groups that each go to one cluster, by the cluster's name.
func (s *Tree) objectsOf(ctx context.Context, r *root) (map[string][]*manifest.Document, error) {
	groups := map[string][]*manifest.Document{}
	if r.chart != nil {
		output, _, err := r.chart.Output(ctx, render.Environment{Target: s.options.Target})
		for _, d := range output.Documents {
			set := strings.TrimPrefix(d.Origin, "values ")
			if r.rank == configured && !s.rootNamed(set) {
				continue
			}
			name := strings.Trim(strings.TrimSuffix(strings.ReplaceAll(path.Base("./"+set), "values", ""), ".yaml"), "-_.")
			groups[name] = append(groups[name], d)
		}
		return groups, err
	}
	for _, f := range r.files {
		for _, part := range f.sections {
			output, err := s.load(f, &part, nil)
			if err != nil {
				return nil, err
			}
			groups[r.name] = append(groups[r.name], output.Documents...)
		}
	}
	for _, dir := range r.folders {
		output, err := s.kustomizeBuild(dir).Output(ctx, kustomize.Use{})
		if err != nil {
			return nil, err
		}
		groups[r.name] = append(groups[r.name], output.Documents...)
	}
	return groups, nil
}
