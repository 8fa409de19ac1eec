package flux

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// artifact is a path within a source, found on the disk.
type artifact struct {
	// top and dir are real paths.
	top, dir string
	// source is nil for one that the bootstrap made.
	source    *manifest.Document
	isFetched bool
}

// Learn notes where a source lies if it is this tree. That is known from its URL or, failing that, guessed from a
// path that exists here.
func (t *tool) Learn(ctx context.Context, d *fleet.Deployer) {
	wanted, path, _ := sourceOf(d.Document)
	wanted, path, _ = t.unwrap(wanted, path)
	if _, isKnown := t.tops[wanted]; isKnown || !slices.Contains([]string{"GitRepository", "OCIRepository", "Bucket"}, wanted.Kind) {
		return
	}
	url, source := "", t.find(wanted)
	if source != nil {
		url = source.Text("spec", "url")
	}
	if bootstrap := t.Find("GitRepository", "", bootstrapSource); t.ownURL == "" && bootstrap != nil {
		t.ownURL = fleet.Normal(bootstrap.Text("spec", "url"))
	}
	isGit, isTop := wanted.Kind == "GitRepository", fleet.Join("/", path) == filepath.FromSlash("/")
	top, exists := t.TopWith(d.Real, path)
	folder, isKnown := t.FolderOf(ctx, url, d.Real)
	switch {
	case isKnown && t.Folders[fleet.Normal(url)] != "":
		top = folder
	case isGit && source != nil && isPinned(source) && wanted.Name != bootstrapSource:
		return
	case isKnown && (!exists || isTop):
		top = folder
	case isKnown:
	case isGit && url != "" && t.ownURL != "" && fleet.Normal(url) != t.ownURL:
		return
	case !exists || isTop && wanted.Name != bootstrapSource && (url == "" || fleet.Normal(url) != t.ownURL):
		return // Any tree has a top, so that path is no sign of being this one.
	}
	if t.tops[wanted] = top; isGit && t.ownURL == "" {
		t.ownURL = fleet.Normal(url)
	}
}

// isPinned reports whether a git source is a release, and so not what the tree holds now.
func isPinned(source *manifest.Document) bool {
	ref := func(key string) string { return source.Text("spec", "ref", key) }
	return ref("tag")+ref("semver")+ref("commit") != "" || strings.HasPrefix(ref("name"), "refs/tags/")
}

func (t *tool) generatorOf(wanted reference) *manifest.Document {
	if wanted.Kind != "ExternalArtifact" {
		return nil
	}
	for _, generator := range t.All("ArtifactGenerator") {
		if slices.ContainsFunc(generatorSpecOf(generator).Artifacts, func(a generatedArtifact) bool { return a.Name == wanted.Name }) {
			return generator
		}
	}
	return nil
}

type generatorSpec struct {
	Sources []struct {
		reference
		Alias string
	}
	Artifacts []generatedArtifact
}

type generatedArtifact struct {
	Name string
	Copy []struct{ From, To string }
}

func generatorSpecOf(generator *manifest.Document) (spec generatorSpec) {
	(&fleet.Deployer{Document: generator}).Spec(&spec)
	return spec
}

// unwrap leads from a path in a generated artifact to the path in its source, where a whole folder is copied.
func (t *tool) unwrap(wanted reference, path string) (source reference, within string, ok bool) {
	generator := t.generatorOf(wanted)
	if generator == nil {
		return wanted, path, true
	}
	split := func(address string) (alias, path string) {
		alias, path, _ = strings.Cut(strings.TrimPrefix(address, "@"), "/")
		return alias, fleet.Join("/", path)
	}
	spec, path := generatorSpecOf(generator), fleet.Join("/", path)
	for _, artifact := range spec.Artifacts {
		for _, c := range slices.Backward(artifact.Copy) {
			alias, from := split(strings.TrimSuffix(c.From, "**"))
			_, to := split(c.To)
			// A folder that is named without ** is copied into the target, as cp -r does.
			if inner := filepath.Join(to, filepath.Base(from)); !strings.HasSuffix(c.From, "**") && workspace.Within(inner, path) {
				to = inner
			}
			for _, s := range spec.Sources {
				if artifact.Name == wanted.Name && s.Alias == alias && !strings.Contains(from, "*") && workspace.Within(to, path) {
					return s.from(generator), filepath.Join(from, path[len(to):]), true
				}
			}
		}
	}
	return wanted, path, false
}

// locate finds a path in a deployer's source, or gives the unit that says why it cannot.
func (t *tool) locate(ctx context.Context, d *fleet.Deployer, wanted reference, path string, sourceField, pathField []any) (artifact, *fleet.Unit) {
	if strings.Contains(path+wanted.Name, "${") && d.Walked {
		return artifact{}, t.Gap(d, "its source or path has a variable that is not known")
	}
	written := path
	wanted, path, ok := t.unwrap(wanted, path)
	if !ok {
		return artifact{}, t.Gap(d, "its artifact is put together from several places, and is not followed")
	}
	a := artifact{top: t.tops[wanted], source: t.find(wanted)}
	switch {
	case a.top != "":
		// A repository may hold several trees.
		if other, exists := t.TopWith(d.Real, path); exists && !t.Files.Exists(fleet.Join(a.top, path)) && !t.IsAnchored {
			a.top = other
		}
	case wanted.Name == bootstrapSource && t.IsWhole:
		a.top = t.RepositoryOf(d.Real)
	case a.source == nil:
		return a, t.lacking(d, wanted, sourceField)
	case wanted.Kind != "GitRepository" && wanted.Kind != "OCIRepository":
		return a, t.Gap(d, "its source is a "+wanted.Kind+", which cannot be fetched; map it to a folder under sources in the settings")
	default:
		var failure *fleet.Unit
		if a.top, failure = t.Fetched(ctx, d, remoteOf(a.source), sourceField...); failure != nil {
			return a, failure
		}
		a.isFetched = true
	}
	// What a bootstrap made is taken on trust, but a name beside it is not.
	if a.source == nil && wanted.Name != bootstrapSource && len(t.All(wanted.Kind)) > 0 && (d.From != nil || t.Find(wanted.Kind, "", bootstrapSource) != nil) {
		if words, isCertain := t.Lacks(wanted.Kind, wanted.Namespace, wanted.Name); isCertain && !t.isUsedByRoot(wanted, d) {
			return a, t.Fault(d, words, sourceField...)
		}
	}
	a.dir = t.Files.RealPath(fleet.Join(a.top, path))
	switch {
	case t.Files.Exists(a.dir) && workspace.Within(t.RepositoryOf(a.top), a.dir):
		return a, nil
	case manifest.ValueAt(sourceObject(a.source), "spec", "include") != nil:
		return a, t.Gap(d, "its path may be in a repository that its source includes, which is not followed")
	}
	return a, t.Fault(d, "its source has no path "+written+t.Suggest(a.top, path), pathField...)
}

func sourceObject(source *manifest.Document) ast.Value {
	if source == nil {
		return nil
	}
	return source.Object
}

// isUsedByRoot reports whether another deployer at the root takes from a source, which something outside the tree then made.
func (t *tool) isUsedByRoot(wanted reference, except *fleet.Deployer) bool {
	return slices.ContainsFunc(t.Deployers, func(d *fleet.Deployer) bool {
		source, _, _ := sourceOf(d.Document)
		return d != except && d.From == nil && source == wanted
	})
}

func (t *tool) lacking(d *fleet.Deployer, wanted reference, field []any) *fleet.Unit {
	words, isCertain := t.Lacks(wanted.Kind, wanted.Namespace, wanted.Name)
	if !isCertain || wanted.Name == bootstrapSource || wanted.Kind == "ExternalArtifact" || len(t.All("ResourceSet")) > 0 {
		return t.Absent(d, "its source is not known: "+words)
	}
	return t.Fault(d, words, field...)
}

// remoteOf says how to fetch a GitRepository or an OCIRepository.
func remoteOf(source *manifest.Document) render.Source {
	ref := func(key string) string { return source.Text("spec", "ref", key) }
	remote := render.Source{Kind: render.GitRepository, URL: source.Text("spec", "url")}
	switch {
	case source.Text("kind") == "OCIRepository":
		remote.Kind, remote.MediaType, remote.Insecure = render.OCIArtifact, source.Text("spec", "layerSelector", "mediaType"), isInsecure(source)
		if remote.Digest = ref("digest"); remote.Digest == "" {
			remote.Version, remote.TagFilter, remote.Ref = ref("semver"), ref("semverFilter"), cmp.Or(ref("tag"), "latest")
		}
	case ref("commit")+ref("name") == "" && ref("semver") != "":
		remote.Version = ref("semver")
	default:
		remote.Ref = cmp.Or(ref("commit"), ref("name"), ref("tag"), ref("branch"), "master")
	}
	return remote
}

func isInsecure(source *manifest.Document) bool {
	return manifest.ValueAt(source.Object, "spec", "insecure") == ast.Boolean(true)
}
