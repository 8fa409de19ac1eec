package discover

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// nameApart renames the clusters of roots that have one name and cannot be one cluster.
func nameApart(sites []*followed) {
	clashing := map[*followed]bool{}
	for i, a := range sites {
		for _, b := range sites[:i] {
			shares := func(name string) bool { return slices.Contains(b.applications, name) }
			if a.root != nil && b.root != nil && a.Name == b.Name && a.Name != "" && (a.hasFlux && b.hasFlux || slices.ContainsFunc(a.applications, shares)) {
				clashing[a], clashing[b] = true, true
			}
		}
	}
	for site := range clashing {
		within, _ := filepath.Rel(site.RepositoryOf(site.root.dir.real), site.root.dir.real) // It lies below.
		for _, u := range site.Units {
			if u.Cluster == site.Name {
				u.Cluster, u.Row = filepath.ToSlash(within), filepath.ToSlash(within)
			}
		}
		site.Name = filepath.ToSlash(within)
	}
}

// adopt makes builds of a site's units.
func (s *Tree) adopt(site *followed) {
	maps.Copy(s.built, site.claims)
	s.isAnchored = s.isAnchored || site.IsAnchored && site.hasFlux
	var rootInputs []string
	if r := site.root; r != nil && len(site.Units) > 0 {
		for _, f := range r.files {
			f.cluster, rootInputs = site.Name, append(rootInputs, f.real)
		}
		for _, dir := range r.folders {
			s.clusterOf[dir.real], rootInputs = site.Name, slices.AppendSeq(rootInputs, maps.Keys(s.reach(s.at(dir.real), map[string]bool{})))
		}
		if r.chart != nil {
			rootInputs = append(rootInputs, r.dir.real)
		}
	}
	for _, u := range site.Units {
		if u.Root != nil {
			s.roots = append(s.roots, u.Root)
		}
		b, load := u.Build, u.Load
		b.Load = func(ctx context.Context, env render.Environment) (render.Output, error) {
			output, err := load(ctx, env)
			return s.withoutIgnored(output), err
		}
		s.builds = append(s.builds, build{Build: b, mayBeIndexed: func() bool { return !b.SkipIndex }, uses: func(files []string) bool {
			for above := u; above != nil; above = above.Of.From {
				if anyWithin(slices.Concat(above.Inputs, above.Claims), files) || above.Root != nil && s.reads(above.Root, files) {
					return true
				}
			}
			return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(rootInputs, file) })
		}})
	}
}

// Clusters gives the names of those that the tree's builds go to.
func (s *Tree) Clusters() (names []string) {
	for _, b := range slices.Concat(s.builds, s.otherBuilds) {
		if b.Cluster != "" && !slices.Contains(names, b.Cluster) {
			names = append(names, b.Cluster)
		}
	}
	slices.Sort(names)
	return names
}
