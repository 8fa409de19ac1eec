package discover

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/argocd"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/flux"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helmfile"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

var tools = []func(*fleet.Site) fleet.Tool{flux.New, argocd.New}

// followed is a site with its root, and all that its builds read.
type followed struct {
	*fleet.Site
	root    *root
	claims  map[string]bool
	hasFlux bool
	// applications holds the names of those at the root.
	applications []string
}

// planFleets follows Helmfile, Flux and Argo CD from each root, and leaves what they build to them.
func (s *Tree) planFleets(ctx context.Context) error {
	if !slices.ContainsFunc(s.walked.files, func(f *file) bool { return f.mayDeploy }) && len(s.walked.helmfiles)+len(s.charts)+len(s.found) == 0 {
		return nil
	}
	tree := s.fleetTree()
	sites, err := s.followHelmfiles(ctx, tree)
	if err != nil {
		return err
	}
	roots := s.findRoots(ctx)
	isClaimed := func(r *root, by []*followed) bool {
		return r.rank != configured && slices.ContainsFunc(by, func(other *followed) bool { return other.root != r && s.leadsTo(other, r) })
	}
	for peers := range inPeers(roots) {
		peers = slices.DeleteFunc(slices.Clone(peers), func(r *root) bool {
			// Where the settings say how charts are installed, the defaults of another say nothing of a cluster.
			return isClaimed(r, sites) || r.chart != nil && r.rank != configured && roots[0].rank == configured
		})
		found, err := parallel.Collect(ctx, peers, func(ctx context.Context, r *root) ([]*followed, error) {
			return s.followRoot(ctx, tree, r, sites, roots)
		})
		if err != nil {
			return err
		}
		first := len(sites)
		for i, r := range peers {
			if !isClaimed(r, sites[first:]) {
				sites = append(sites, found[i]...)
			}
		}
	}
	// A root may turn out to be a leaf of a later one.
	for i := 0; i < len(sites); i++ {
		if r := sites[i].root; r != nil && isClaimed(r, sites[i+1:]) {
			sites, i = slices.Delete(sites, i, i+1), i-1
		}
	}
	nameApart(sites)
	for _, site := range sites {
		s.adopt(site)
	}
	return nil
}

// inPeers gives the roots in runs that can be followed side by side: the folders of clusters at one depth. How any
// other root is followed depends on those before it.
func inPeers(roots []*root) iter.Seq[[]*root] {
	isPeer := func(a, b *root) bool {
		return a.rank <= underClusters && a.rank == b.rank && a.chart == nil && b.chart == nil && depthOf(a.dir.real) == depthOf(b.dir.real)
	}
	return func(yield func([]*root) bool) {
		for start, end := 0, 1; start < len(roots); end++ {
			if end == len(roots) || !isPeer(roots[start], roots[end]) {
				if !yield(roots[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// followRoot gives a site for each cluster that a root has objects for.
func (s *Tree) followRoot(ctx context.Context, tree *fleet.Tree, r *root, earlier []*followed, roots []*root) (sites []*followed, _ error) {
	groups, err := s.objectsOf(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		site, err := s.follow(ctx, tree, r, name, groups[name], slices.Concat(earlier, sites), roots)
		if err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, nil
}

func (s *Tree) fleetTree() *fleet.Tree {
	ignored := map[string]bool{}
	for _, r := range s.walked.remarks {
		ignored[r.real] = r.reason == ignoredByGit
	}
	tree := &fleet.Tree{
		Host: s.options.Host, Target: s.options.Target, APIs: s.options.APIVersions, Cluster: s.cluster, Folders: map[string]string{},
		RepositoryOf: s.repositoryOf, Unamended: s.plannedBuild,
		IsRelative: len(s.options.Paths) == 0 || !filepath.IsAbs(s.options.Paths[0]) || s.options.Changed,
	}
	tree.Ignored = func(path string, isDir bool) bool {
		return ignored[path] || s.isWalked(path) && s.options.Ignore(tree.Shown(path), isDir)
	}
	for url, folder := range s.options.Folders {
		tree.Folders[fleet.Normal(url)] = s.files.RealPath(folder)
	}
	return tree
}

func (s *Tree) followHelmfiles(ctx context.Context, tree *fleet.Tree) (all []*followed, _ error) {
	only := map[string]string{}
	for _, r := range s.options.Roots {
		if r.Environment != "" {
			only[r.Environment] = r.Name
		}
	}
	// One that another includes is read through that.
	read := map[string]bool{}
	for _, file := range slices.SortedStableFunc(slices.Values(s.walked.helmfiles), func(a, b place) int { return depthOf(a.real) - depthOf(b.real) }) {
		if read[file.real] {
			continue
		}
		sites, inputs, err := helmfile.Sites(ctx, tree, file.real, only)
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			read[input], s.built[input] = true, true
		}
		for _, site := range sites {
			all = append(all, &followed{Site: site, claims: s.claimsOf(site.Units)})
		}
	}
	return all, nil
}

func (s *Tree) claimsOf(units []*fleet.Unit) map[string]bool {
	claims := map[string]bool{}
	for _, u := range units {
		for _, path := range u.Claims {
			claims[path] = true
		}
		for i := 0; u.Covers != "" && i < len(s.walked.files); i++ {
			for path := s.walked.files[i].real; workspace.Within(u.Covers, path) && path != filepath.Dir(path); path = filepath.Dir(path) {
				claims[path] = true
			}
		}
		if u.Covers != "" {
			claims[u.Covers] = true
		}
		if u.Root != nil {
			claims[u.Root.Dir()] = true
			s.reach(u.Root, claims)
		}
	}
	return claims
}

// leadsTo reports whether a site builds what a root has, or has it as a part of its own root.
func (s *Tree) leadsTo(site *followed, r *root) bool {
	has := func(own *root) bool {
		return own != nil && own.rank <= underClusters && own.dir.real != r.dir.real && workspace.Within(own.dir.real, r.dir.real) && !s.kustomized[own.dir.real]
	}
	isLoose := func(f *file) bool { return f.mayDeploy && !site.claims[f.real] }
	return has(site.root) || r.chart != nil && site.claims[r.dir.real] ||
		r.chart == nil && !slices.ContainsFunc(r.files, isLoose) && !slices.ContainsFunc(r.folders, func(dir place) bool { return !site.claims[dir.real] })
}

func isFlux(d *manifest.Document) bool {
	return strings.HasSuffix(d.Group(), "fluxcd.io") || d.Group() == "fluxcd.controlplane.io"
}

// follow gives the site of a root's objects.
func (s *Tree) follow(ctx context.Context, tree *fleet.Tree, r *root, name string, documents []*manifest.Document, earlier []*followed, roots []*root) (*followed, error) {
	site := &followed{root: r, hasFlux: slices.ContainsFunc(documents, isFlux)}
	for _, d := range documents {
		if d.Text("kind") == "Application" || d.Text("kind") == "ApplicationSet" {
			site.applications = append(site.applications, d.Text("metadata", "name"))
		}
	}
	isAnchored := r.rank <= underClusters
	hasAnchors := slices.ContainsFunc(earlier, func(other *followed) bool { return other.IsAnchored && other.hasFlux })
	switch {
	case site.hasFlux && !isAnchored && (hasAnchors || r.rank == deploysCharts):
		name = ""
	case !site.hasFlux && (name == "" || !isAnchored && r.chart == nil):
		name = argocd.InCluster
	}
	start := func() *fleet.Site {
		fresh := fleet.Start(tree, name, tools)
		fresh.IsAnchored = isAnchored
		fresh.IsWhole = isAnchored || !hasAnchors && r.chart == nil && s.isWalked(s.repositoryOf(r.dir.real))
		if !isAnchored {
			fresh.Elsewhere = func(_, name string) bool { return s.isNamedElsewhere(name, r, roots) }
		}
		return fresh
	}
	for _, d := range documents {
		if hasAnchors && name == "" && d.Object != nil {
			d.Doubt = unusedDoubt
		}
	}
	var err error
	if site.Site, err = s.bootstrap(ctx, start, documents); err == nil {
		err = site.Follow(ctx)
	}
	site.claims = s.claimsOf(site.Units)
	return site, err
}

const unusedDoubt = "no cluster's root leads to it, so it lacks the patches and variables that one would give it"

// isNamedElsewhere reports whether a file outside a root has the name, in a tree whose roots may share a cluster.
func (s *Tree) isNamedElsewhere(name string, own *root, roots []*root) bool {
	return slices.ContainsFunc(s.filesNaming(name), func(f *file) bool {
		return filepath.Dir(f.real) != own.dir.real &&
			slices.ContainsFunc(roots, func(other *root) bool { return other != own && workspace.Within(other.dir.real, f.real) })
	})
}

// filesNaming gives those with an object of the name.
func (s *Tree) filesNaming(name string) []*file {
	known, isKnown := s.naming.Load(name)
	if !isKnown {
		known, _ = partition(s.walked.files, func(f *file) bool {
			documents, _ := f.documentsWith(name) // Its build reports a file that cannot be read.
			return slices.ContainsFunc(documents, func(d *manifest.Document) bool { return d.Text("metadata", "name") == name })
		})
		s.naming.Store(name, known)
	}
	files, _ := known.([]*file)
	return files
}

// bootstrap starts a site. Where a Kustomization at the root builds the very file that it is in, the cluster has that
// one as it has built itself, and all else from it.
func (s *Tree) bootstrap(ctx context.Context, start func() *fleet.Site, documents []*manifest.Document) (*fleet.Site, error) {
	probe := start()
	probe.Receive(nil, documents)
	seed, err := probe.Seed(ctx, func(u *fleet.Unit) bool { return u.Root != nil && s.reach(u.Root, map[string]bool{})[u.Of.Real] })
	site := start()
	if seed != nil {
		site.IsAnchored, site.IsWhole, site.Elsewhere = true, true, nil
		documents = append(slices.DeleteFunc(slices.Clone(documents), func(d *manifest.Document) bool { return !isSetting(d) }), seed)
	}
	site.Receive(nil, documents)
	return site, err
}

// isSetting reports whether a deployer may need the object before its own build gives it.
func isSetting(d *manifest.Document) bool {
	return d.Group() == "source.toolkit.fluxcd.io" || d.Text("kind") == "ConfigMap" || d.Text("kind") == "Secret"
}

// doubtUnused marks what lies beside the clusters of a tree, goes to none of them, and would need one to be whole:
// the objects of Flux, and kustomizations that do not build.
func (s *Tree) doubtUnused(output *render.Output, cluster string) {
	if !s.isAnchored || cluster != "" {
		return
	}
	isBroken := false
	output.Documents = slices.DeleteFunc(output.Documents, func(d *manifest.Document) bool {
		isFailure := d.Object == nil && d.Problems[0].Cause == render.BuildFailed
		if isFailure {
			output.Skip(d.File, d.Line, "no cluster's root leads to it, and "+d.Problems[0].Detail)
		}
		isBroken = isBroken || isFailure
		return isFailure
	})
	for _, d := range output.Documents {
		if isBroken || isFlux(d) {
			d.Doubt = unusedDoubt
		}
	}
}
