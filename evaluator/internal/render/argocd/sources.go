package argocd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

type helmOptions struct {
	ReleaseName, Namespace, Values string
	ValueFiles, APIVersions        []string
	Parameters                     []struct {
		Name, Value string
		ForceString bool
	}
	FileParameters                                          []struct{ Name, Path string }
	IgnoreMissingValueFiles, SkipCRDs, SkipSchemaValidation bool
}

var unescapedComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\\]|^),`) })

func (t *tool) chart(ctx context.Context, d *fleet.Deployer, spec applicationSpec, s source, at location) *fleet.Unit {
	options := s.Helm
	r := fleet.Release{Delivery: deliveryOf(d, spec), APIs: options.APIVersions, Field: manifest.NewPath(s.at("targetRevision")...)}
	r.Path, r.Name, r.Namespace = at.dir, cmp.Or(options.ReleaseName, d.Text("metadata", "name")), cmp.Or(options.Namespace, spec.Destination.Namespace)
	r.Templated, r.SkipCRDs, r.SkipSchema = true, options.SkipCRDs, options.SkipSchemaValidation
	if at.isFetched {
		r.Fetched = cmp.Or(s.Chart, filepath.Base(s.Path))
	}
	for i, name := range options.ValueFiles {
		if failure := t.addValueFile(ctx, d, spec, &r, at, name, options.IgnoreMissingValueFiles, s.at("helm", "valueFiles", i)); failure != nil {
			failure.Claims = []string{at.dir}
			return failure
		}
	}
	// Of the two, Argo CD takes the text only where there is no object.
	if d.Get(manifest.NewPath(s.at("helm", "valuesObject")...)) != nil {
		r.AddInline(d, s.at("helm", "valuesObject")...)
	} else if options.Values != "" {
		r.Overrides.Layers = append(r.Overrides.Layers, helm.Layer{Text: []byte(options.Values)})
		r.AddText(d.Document, manifest.NewPath(s.at("helm", "values")...), options.Values)
	}
	environment := strings.NewReplacer("$ARGOCD_APP_NAME", d.Text("metadata", "name"), "$ARGOCD_APP_NAMESPACE", spec.Destination.Namespace)
	for _, parameter := range options.Parameters {
		value := environment.Replace(parameter.Value)
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = unescapedComma().ReplaceAllString(value, `$1\,`)
		}
		if r.Overrides.Layers = append(r.Overrides.Layers, helm.Layer{Set: parameter.Name + "=" + value, AsString: parameter.ForceString}); strings.Contains(value, "ARGOCD_") {
			r.Doubt = "a parameter takes a variable of Argo CD's, which is not known"
		}
	}
	if len(options.FileParameters) > 0 {
		r.Doubt = "its fileParameters are not read"
	}
	return t.Install(ctx, d, r)
}

func (t *tool) addValueFile(ctx context.Context, d *fleet.Deployer, spec applicationSpec, r *fleet.Release, at location, name string, mayLack bool, field []any) *fleet.Unit {
	file := filepath.Join(at.dir, name)
	ref, within, _ := strings.Cut(name, "/")
	switch other := slices.IndexFunc(spec.Sources, func(s source) bool { return "$"+s.Ref == ref }); {
	case other >= 0:
		var failure *fleet.Unit
		s := spec.Sources[other]
		if at.top, _, failure = t.repository(ctx, d, s.RepoURL, s.revision(), s.at("targetRevision")); failure != nil {
			return failure
		}
		file = fleet.Join(at.top, within)
	case strings.Contains(name, "://") || strings.Contains(name, "$"):
		r.Doubt = "a file of its values is not in the tree"
		return nil
	case strings.HasPrefix(name, "/"):
		file = fleet.Join(at.top, name)
	case !t.Files.IsDir(at.dir):
		// The file is in the chart's archive, and goes over its defaults.
		r.ValuesFiles, r.IgnoreMissingFiles = append(orDefaults(r.ValuesFiles), name), mayLack
		return nil
	}
	text, err := render.ReadFile(t.Files, file)
	switch {
	case err == nil && workspace.Within(t.RepositoryOf(at.top), t.Files.RealPath(file)):
		r.AddFile(t.Shown(file), text)
	case !mayLack:
		return t.Fault(d, "there is no file of values "+name+t.Suggest(filepath.Dir(file), filepath.Base(file)), field...)
	}
	return nil
}

func orDefaults(files []string) []string {
	if files == nil {
		return []string{"values.yaml"}
	}
	return files
}

type kustomizeOptions struct {
	NamePrefix, NameSuffix, Namespace                                    string
	Images, Components                                                   []string
	CommonLabels, CommonAnnotations                                      map[string]string
	LabelWithoutSelector, LabelIncludeTemplates, IgnoreMissingComponents bool
	Patches                                                              []types.Patch
	Replicas                                                             []struct {
		Name  string
		Count intstr.IntOrString
	}
}

func (t *tool) kustomization(d *fleet.Deployer, spec applicationSpec, s source, at location) *fleet.Unit {
	o := s.Kustomize
	amendment := &kustomize.Amendment{NamePrefix: o.NamePrefix, NameSuffix: o.NameSuffix, Namespace: o.Namespace, Patches: o.Patches, Annotations: o.CommonAnnotations}
	amendment.Components = slices.DeleteFunc(o.Components, func(component string) bool {
		return o.IgnoreMissingComponents && !t.Files.Exists(filepath.Join(at.dir, component))
	})
	if len(o.CommonLabels) > 0 {
		amendment.Labels = []types.Label{{Pairs: o.CommonLabels, IncludeSelectors: !o.LabelWithoutSelector, IncludeTemplates: o.LabelIncludeTemplates}}
	}
	for _, replica := range o.Replicas {
		amendment.Replicas = append(amendment.Replicas, types.Replica{Name: replica.Name, Count: int64(replica.Count.IntValue())})
	}
	for _, image := range o.Images {
		amendment.Images = append(amendment.Images, imageOf(image))
	}
	build, delivery := t.Kustomize(at.dir, t.RepositoryOf(at.top), amendment), deliveryOf(d, spec)

	var u *fleet.Unit
	u = t.NewUnit(d, build.Dir, func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, err := build.Output(ctx, kustomize.Use{Skip: env.Skip, Amender: d.Document})
		if output.Basis != "" {
			output.Basis += fmt.Sprintf("%x", sha256.Sum256(d.JSON()))
		}
		return fleet.Deliver(output, u, at.top, delivery), err
	})
	u.Leads, u.IsFetched, u.Root = true, at.isFetched, build.Root(t.Files)
	return u
}

// imageOf reads what `kustomize edit set image` takes: [name=]image[:tag][@digest].
func imageOf(text string) (image types.Image) {
	name, replacement, isRenamed := strings.Cut(text, "=")
	if !isRenamed {
		replacement = name
	}
	replacement, image.Digest, _ = strings.Cut(replacement, "@")
	if colon := strings.LastIndexByte(replacement, ':'); colon > strings.LastIndexByte(replacement, '/') {
		replacement, image.NewTag = replacement[:colon], replacement[colon+1:]
	}
	if image.Name = replacement; isRenamed {
		image.Name, image.NewName = name, replacement
	}
	return image
}

type directoryOptions struct {
	Recurse          bool
	Include, Exclude string
}

// takes matches as Argo CD does, whose * also crosses folders.
func (o directoryOptions) takes(name string) bool {
	matches := func(pattern string) bool {
		compiled, err := glob.Compile(pattern)
		return err == nil && compiled.Match(name)
	}
	return (o.Include == "" || matches(o.Include)) && (o.Exclude == "" || !matches(o.Exclude))
}

func (t *tool) directory(d *fleet.Deployer, spec applicationSpec, s source, at location) *fleet.Unit {
	options, hasJsonnet := *cmp.Or(s.Directory, &directoryOptions{}), false
	var files []string
	// The walk of the user's paths reports a folder that cannot be read.
	_ = fs.WalkDir(t.Files.Sub(at.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(at.dir, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (!options.Recurse || entry.Name() == ".git" || t.Ignored(path, true)):
			return fs.SkipDir
		case entry.IsDir() || !options.takes(name) || t.Ignored(path, false):
		case render.HasManifestExtension(name) && workspace.Within(t.RepositoryOf(at.top), t.Files.RealPath(path)):
			files = append(files, path)
		default:
			hasJsonnet = hasJsonnet || strings.HasSuffix(name, ".jsonnet")
		}
		return nil
	})

	delivery := deliveryOf(d, spec)
	var u *fleet.Unit
	u = t.NewUnit(d, t.Shown(at.dir), func(context.Context, render.Environment) (output render.Output, _ error) {
		for _, file := range files {
			text, err := render.ReadFile(t.Files, file)
			if err != nil {
				return output, err
			}
			output.Documents = append(output.Documents, objectsIn(t.Shown(file), text)...)
		}
		if hasJsonnet {
			output.Skip(d.File, d.Line, "some of its objects are made by Jsonnet, which is not run")
		}
		return fleet.Deliver(output, u, at.top, delivery), nil
	})
	u.Leads, u.IsFetched, u.Inputs = true, at.isFetched, append(u.Inputs, at.dir)
	for _, file := range files {
		u.Claims = append(u.Claims, t.Files.RealPath(file))
	}
	return u
}

// objectsIn passes over what Argo CD does: a file that asks for it, and one that is no manifest by the look of it.
func objectsIn(file string, text []byte) []*manifest.Document {
	has := func(words string) bool { return bytes.Contains(text, []byte(words)) }
	documents := manifest.Parse(file, 1, text)
	isFaulty := slices.ContainsFunc(documents, func(d *manifest.Document) bool { return d.Text("kind") == "" })
	if has("+argocd:skip-file-rendering") || isFaulty && (!has("apiVersion") || !has("kind") || !has("metadata")) {
		return nil
	}
	return documents
}

// withOwnValues notes the files of values that this tree holds for a chart which is not at hand.
func (t *tool) withOwnValues(u *fleet.Unit, spec applicationSpec, chart source) *fleet.Unit {
	for _, name := range chart.Helm.ValueFiles {
		for _, s := range spec.Sources {
			if within, isOwn := strings.CutPrefix(name, "$"+s.Ref+"/"); isOwn && t.tops[fleet.Normal(s.RepoURL)] != "" {
				file := fleet.Join(t.tops[fleet.Normal(s.RepoURL)], within)
				text, _ := render.ReadFile(t.Files, file) // Its absence counts as a content.
				u.RestsOn(helm.Layer{Text: text})
				u.Inputs = append(u.Inputs, file)
			}
		}
	}
	return u
}
