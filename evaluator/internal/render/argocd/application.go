// Package argocd says what the Applications and ApplicationSets of Argo CD install.
package argocd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// InCluster is the name of the cluster that Argo CD itself runs in.
const InCluster = "in-cluster"

const inClusterServer = "https://kubernetes.default.svc"

type tool struct {
	*fleet.Site
	// tops holds the folder here of each repository that has been seen to be this tree, by its Normal URL.
	tops map[string]string
}

// New gives the tool for a site.
func New(site *fleet.Site) fleet.Tool {
	return &tool{Site: site, tops: map[string]string{}}
}

type applicationSpec struct {
	Source      *source
	Sources     []source
	Destination struct{ Server, Name, Namespace string }
	SyncPolicy  struct {
		Automated   struct{ Prune bool }
		SyncOptions []string
	}
}

type source struct {
	RepoURL, Path, Chart, Ref string
	TargetRevision            any
	Helm                      helmOptions
	Kustomize                 kustomizeOptions
	Directory                 *directoryOptions
	Plugin                    *struct{}

	// field leads to the source in its Application.
	field []any
}

func (s source) at(steps ...any) []any {
	return slices.Concat(s.field, steps)
}

func (s source) revision() string {
	if s.TargetRevision == nil {
		return ""
	}
	return fmt.Sprint(s.TargetRevision)
}

func specOf(d *fleet.Deployer) (spec applicationSpec, ok bool) {
	ok = d.Spec(&spec)
	for i := range spec.Sources {
		spec.Sources[i].field = []any{"spec", "sources", i}
	}
	if len(spec.Sources) == 0 && spec.Source != nil {
		spec.Source.field = []any{"spec", "source"}
		spec.Sources = []source{*spec.Source}
	}
	return spec, ok
}

func (t *tool) Deploys(d *manifest.Document) bool {
	has := func(key string) bool { return manifest.ValueAt(d.Object, "spec", key) != nil }
	kind := d.Text("kind")
	return d.Group() == "argoproj.io" && (kind == "Application" && has("destination") && (has("source") || has("sources")) || kind == "ApplicationSet" && has("generators"))
}

// Waits lets a set go last, since its clusters may come with any Application.
func (t *tool) Waits(d *fleet.Deployer) bool {
	return d.Text("kind") == "ApplicationSet"
}

func (t *tool) Finish() []*fleet.Unit { return nil }

var pinnedRevision = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([0-9a-f]{7,40}|(refs/tags/.*)|.*\d+\.[\d*x]+.*)$`) })

// Learn notes where a repository lies if it is this tree. That is known from its URL or, failing that, guessed from a
// path that exists here.
func (t *tool) Learn(ctx context.Context, d *fleet.Deployer) {
	spec, _ := specOf(d)
	for _, s := range spec.Sources {
		paths := []string{s.Path}
		for _, other := range spec.Sources {
			for _, file := range other.Helm.ValueFiles {
				if within, isOwn := strings.CutPrefix(file, "$"+s.Ref+"/"); isOwn {
					paths = append(paths, within)
				}
			}
		}
		for _, path := range paths {
			t.learn(ctx, d, s.RepoURL, path)
		}
	}
}

func (t *tool) learn(ctx context.Context, d *fleet.Deployer, url, path string) {
	key := fleet.Normal(url)
	if t.tops[key] != "" {
		return
	}
	top, exists := t.TopWith(d.Real, path)
	// Any tree has a top, so that path is no sign of being this one.
	exists = exists && fleet.Join("/", path) != filepath.FromSlash("/")
	if folder, isKnown := t.FolderOf(ctx, url, d.Real); isKnown && (!exists || t.Folders[key] != "") {
		t.tops[key] = folder
	} else if exists && (isKnown || len(t.tops) == 0) {
		t.tops[key] = top
	}
}

// repository gives the top of a git or OCI source, or the unit that says why there is none.
func (t *tool) repository(ctx context.Context, d *fleet.Deployer, url, revision string, field []any) (top string, isFetched bool, failure *fleet.Unit) {
	key := fleet.Normal(url)
	if top = t.tops[key]; top != "" && (t.Folders[key] != "" || !pinnedRevision().MatchString(revision)) {
		return top, false, nil
	}
	wanted := render.Source{Kind: render.GitRepository, URL: url, Ref: strings.TrimPrefix(revision, "HEAD")}
	if strings.HasPrefix(url, "oci://") {
		wanted.Kind = render.OCIArtifact
	}
	if strings.HasPrefix(revision, "sha256:") {
		wanted.Digest, wanted.Ref = revision, ""
	} else if strings.ContainsAny(revision, "*^~<> ") {
		wanted.Version, wanted.Ref = revision, ""
	}
	top, failure = t.Fetched(ctx, d, wanted, field...)
	return top, true, failure
}

func (t *tool) Plan(ctx context.Context, d *fleet.Deployer) ([]*fleet.Unit, error) {
	if d.Text("kind") == "ApplicationSet" {
		return t.expand(ctx, d)
	}
	spec, ok := specOf(d)
	if !ok {
		return []*fleet.Unit{t.Gap(d, "it is not followed, since a value in its spec has the wrong type")}, nil
	}
	var units []*fleet.Unit
	for _, s := range spec.Sources {
		if s.Path == "" && s.Chart == "" && (s.Ref != "" || len(spec.Sources) > 1) {
			continue
		}
		u := t.unitOf(ctx, d, spec, s)
		if u.Cluster = t.clusterOf(d, spec); u.Cluster != "" {
			u.Row = u.Cluster
		}
		units = append(units, u)
	}
	return units, nil
}

func (t *tool) clusterOf(d *fleet.Deployer, spec applicationSpec) string {
	to := spec.Destination
	if to.Name == InCluster || to.Name == "" && (to.Server == "" || strings.HasPrefix(to.Server, inClusterServer)) {
		return t.Name
	}
	for _, known := range t.clusters() {
		if to.Name == "" && known["server"] == to.Server {
			to.Name, _ = known["name"].(string)
		}
	}
	return d.Redact(cmp.Or(to.Name, fleet.Normal(to.Server)))
}

func deliveryOf(d *fleet.Deployer, spec applicationSpec) manifest.Delivery {
	option := func(name string) bool { return slices.Contains(spec.SyncPolicy.SyncOptions, name+"=true") }
	finalizers, _ := json.Marshal(manifest.Native(manifest.ValueAt(d.Object, "metadata", "finalizers")))
	delivery := manifest.Delivery{
		Tool: manifest.ArgoCD, Method: manifest.ClientSide, Namespace: spec.Destination.Namespace, Owner: d.Name(),
		Puts: option("Replace"), Replaces: option("Force"), Kept: !spec.SyncPolicy.Automated.Prune,
		Orphaned: d.Delivery.Kept || !bytes.Contains(finalizers, []byte("resources-finalizer.argocd.argoproj.io")),
	}
	if option("ServerSideApply") && !delivery.Puts {
		delivery.Method = manifest.ServerSide
	}
	return delivery
}

func (t *tool) unitOf(ctx context.Context, d *fleet.Deployer, spec applicationSpec, s source) *fleet.Unit {
	if d.Walked && strings.ContainsAny(s.RepoURL+s.Path+s.Chart, "{<") {
		return t.Gap(d, "its source has a placeholder that is not filled in")
	}
	if s.Chart != "" {
		wanted := render.Source{Kind: render.HelmChart, URL: s.RepoURL, Chart: s.Chart, Version: s.revision()}
		if !strings.Contains(wanted.URL, "://") {
			wanted.URL = "oci://" + wanted.URL
		}
		path, failure := t.Fetched(ctx, d, wanted, s.at("targetRevision")...)
		if failure != nil {
			return t.withOwnValues(failure, spec, s)
		}
		return withObjectOptions(t.chart(ctx, d, spec, s, location{top: path, dir: path, isFetched: true}))
	}
	top, isFetched, failure := t.repository(ctx, d, s.RepoURL, s.revision(), s.at("targetRevision"))
	if failure != nil {
		return t.withOwnValues(failure, spec, s)
	}
	at := location{top, t.Files.RealPath(fleet.Join(top, s.Path)), isFetched}
	has := func(names ...string) bool {
		return s.Directory == nil && slices.ContainsFunc(names, func(name string) bool { return t.Files.Exists(filepath.Join(at.dir, name)) })
	}
	switch {
	case !t.Files.IsDir(at.dir) || !workspace.Within(t.RepositoryOf(top), at.dir):
		return t.Fault(d, "its repository has no folder "+s.Path+t.Suggest(top, s.Path), s.at("path")...)
	case s.Plugin != nil:
		u := t.Gap(d, "a plugin makes its objects, and plugins are not run")
		u.Covers = at.dir
		return u
	case has("Chart.yaml") || strings.HasPrefix(s.RepoURL, "oci://") && s.Directory == nil && !has("kustomization.yaml"):
		return withObjectOptions(t.chart(ctx, d, spec, s, at))
	case has(konfig.RecognizedKustomizationFileNames()...):
		return withObjectOptions(t.kustomization(d, spec, s, at))
	}
	return withObjectOptions(t.directory(d, spec, s, at))
}

// location is a folder within a source. Both are real paths.
type location struct {
	top, dir  string
	isFetched bool
}

// withObjectOptions heeds the sync options of each object, and leaves out those that Argo CD is told to skip.
func withObjectOptions(u *fleet.Unit) *fleet.Unit {
	load := u.Load
	u.Load = func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, err := load(ctx, env)
		output.Documents = slices.DeleteFunc(output.Documents, func(d *manifest.Document) bool {
			options := d.Text("metadata", "annotations", "argocd.argoproj.io/sync-options")
			if strings.Contains(options, "ServerSideApply=true") {
				d.Delivery.Method = manifest.ServerSide
			}
			if d.Delivery.Puts = d.Delivery.Puts || strings.Contains(options, "Replace=true"); d.Delivery.Puts || strings.Contains(options, "ServerSideApply=false") {
				d.Delivery.Method = manifest.ClientSide
			}
			hook := d.Text("metadata", "annotations", "argocd.argoproj.io/hook")
			// Helm's annotation counts too, even outside a chart.
			helmHook := d.Text("metadata", "annotations", "helm.sh/hook")
			d.Delivery.Hook = d.Delivery.Hook || hook != "" || helmHook != "" && helmHook != "crd-install"
			return hook == "Skip"
		})
		return output, err
	}
	return u
}
