package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// guard is the file system of one attempt at a build. Kustomize has no switch against fetching, and its HTTP and
// git go round the file system; so the guard hands it each kustomization with everything remote taken out.
type guard struct {
	// FileSystem is empty. It stands in for the methods that a build does not call.
	filesys.FileSystem
	ctx    context.Context
	host   worker.Host
	job    Job
	root   string
	leeway leeway

	// folders are those whose files may be read: the repository, and those of the kustomizations so far.
	folders []string
	// nested holds the folders of plugin configurations that are being built.
	nested []string
	// inflated holds what the charts under helmCharts gave, by the names of files that do not exist.
	inflated map[string]inflatedChart
	// namespaces holds what a base's charts inherit, by its folder.
	namespaces map[string]string
	// buildMetadata is what the root asks for itself.
	buildMetadata []string
	public        secret.Public
	read          [][]byte
	omissions     []remark
	mistake       *remark
	hasOpenAPI    bool
	// listed holds, by kind, the objects that the build starts from. asksOrigins has kustomize say where each came from.
	listed      map[string][]*listed
	asksOrigins bool
	// builtKinds are those that only the built objects have.
	builtKinds []string
}

// leeway is how much a build forgives, once the objects that its steps aim at may have been left out.
type leeway int

const (
	strict leeway = iota
	optionalPatches
	noReplacements
)

// remark is something to say about a line of a file, which is given by its real path.
type remark struct {
	File string
	Line int
	Text string
}

func newGuard(ctx context.Context, host worker.Host, job Job, root string, allowed leeway) *guard {
	g := &guard{
		FileSystem: filesys.MakeFsInMemory(), ctx: ctx, host: host, job: job, root: root, leeway: allowed,
		folders: []string{job.Repository, root}, inflated: map[string]inflatedChart{}, namespaces: map[string]string{},
		listed: map[string][]*listed{},
	}
	for i, text := range job.Inline {
		g.inflated[filepath.Join(root, inlineName(i))], g.read = inflatedChart{text: text}, append(g.read, text)
	}
	return g
}

func (g *guard) IsDir(path string) bool  { return g.host.Files.IsDir(path) }
func (g *guard) Exists(path string) bool { return g.host.Files.Exists(path) }

func (g *guard) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	resolved := g.host.Files.RealPath(path)
	info, err := g.host.Files.Stat(resolved)
	if err != nil {
		return "", "", err
	}
	if info.IsDir() {
		return filesys.ConfirmedDir(resolved), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(resolved)), filepath.Base(resolved), nil
}

// ReadFile is kustomize's only way to a local file.
func (g *guard) ReadFile(path string) ([]byte, error) {
	if chart, isInflated := g.inflated[path]; isInflated {
		return chart.text, nil
	}
	dir, name, amendment := filepath.Dir(path), filepath.Base(path), g.job.Amendment
	if dir != g.root || amendment == nil {
		amendment = &Amendment{}
	}
	if amendment.Generates && name == "kustomization.yaml" {
		return g.rewrite(amendment.generated(g.host.Files, dir))
	} else if amendment.Generates && render.IsKustomizationFile(name) {
		return nil, fs.ErrNotExist
	}
	content, err := render.ReadFile(g.host.Files, path)
	if err != nil {
		return nil, err
	}
	if g.public.Text(path); render.HasManifestExtension(name) || render.IsKustomizationFile(name) {
		g.read = append(g.read, content)
	}
	if render.IsKustomizationFile(name) {
		g.folders = append(g.folders, dir)
		g.public.Text(strings.ToLower(strings.Join(keyOfLine().FindAllString(string(content), -1), " ")))
		k := &Kustomization{File: path, files: g.host.Files, text: string(content)}
		// Kustomize refuses a malformed or empty one in the same way, before it follows anything.
		if amendment.Lenient && yaml.Unmarshal(content, &k.spec) == nil || k.spec.Unmarshal(content) == nil && k.spec.CheckEmpty() == nil {
			return g.rewrite(k)
		}
	}
	resolved := g.host.Files.RealPath(path)
	if !slices.ContainsFunc(g.folders, func(folder string) bool { return folder != "" && workspace.Within(folder, resolved) }) {
		return nil, fmt.Errorf("%s lies outside the repository", path)
	}
	return content, checkAliases(content)
}

// keyOfLine matches a key near the top, which kustomize repeats in lower case when it does not know it.
var keyOfLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ -]{0,4}[A-Za-z]\w*:(\s|$)`) })

// rewrite gives the kustomization that kustomize gets to see.
func (g *guard) rewrite(k *Kustomization) ([]byte, error) {
	spec := &k.spec
	spec.FixKustomization()
	if k.Dir() == g.root {
		if g.buildMetadata = slices.Clone(spec.BuildMetadata); g.job.Amendment != nil {
			g.job.Amendment.amend(spec)
		}
	}
	if err := g.localize(k); err != nil {
		return nil, err
	}
	if err := errors.Join(g.checkReferences(k), g.guardPlugins(k), g.inflate(k)); err != nil {
		return nil, err
	}
	g.loosen(k)
	g.hasOpenAPI = g.hasOpenAPI || len(spec.OpenAPI) > 0
	if len(g.nested) == 0 {
		g.list(k)
	}
	if g.asksOrigins && !slices.Contains(spec.BuildMetadata, types.OriginAnnotations) {
		spec.BuildMetadata = append(spec.BuildMetadata, types.OriginAnnotations)
	}
	if spec.CheckEmpty() != nil {
		// Kustomize would refuse what is empty only because something was left out, or a tool forgives it.
		spec.MetaData = &types.ObjectMeta{Name: "empty"}
	}
	return json.Marshal(spec)
}

// checkReferences says plainly what kustomize would bury under its attempts at a file, a folder and a repository.
func (g *guard) checkReferences(k *Kustomization) error {
	for _, reference := range slices.Concat(k.spec.Resources, k.spec.Components, inputsOf(&k.spec)) {
		path, isDir, found := k.find(reference)
		switch {
		case reference == "" || g.inflated[filepath.Join(k.Dir(), reference)].text != nil:
		case !found && strings.Contains(reference, "${") && g.job.Amendment == nil:
			g.omit(k, reference, "the path "+reference+" has a placeholder that is not filled in")
			return errors.New("a path has a placeholder")
		case !found:
			return g.blame(k, reference, fmt.Errorf("%s does not exist", reference))
		case isDir && Read(k.files, path) == nil:
			return g.blame(k, reference, fmt.Errorf("the folder %s has no kustomization", reference))
		}
	}
	for _, patch := range patchesOf(&k.spec) {
		if err := checkAliases([]byte(patch.Patch)); err != nil {
			return g.blame(k, "patch", err)
		}
	}
	return nil
}

// loosen keeps the steps that aim at objects which were left out from failing the build.
//
//nolint:staticcheck // Users still write the deprecated fields.
func (g *guard) loosen(k *Kustomization) {
	spec := &k.spec
	if g.leeway >= optionalPatches {
		amends := func(g types.GeneratorArgs) bool { return g.Behavior == "merge" || g.Behavior == "replace" }
		spec.ConfigMapGenerator = slices.DeleteFunc(spec.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return amends(g.GeneratorArgs) })
		spec.SecretGenerator = slices.DeleteFunc(spec.SecretGenerator, func(g types.SecretArgs) bool { return amends(g.GeneratorArgs) })
		spec.Patches = k.optional(patchesOf(spec))
		spec.PatchesStrategicMerge, spec.PatchesJson6902, spec.Replicas = nil, nil, nil
	}
	if g.leeway >= noReplacements {
		spec.Replacements, spec.Vars = nil, nil
	}
}

func (g *guard) omit(k *Kustomization, words, reason string) {
	g.omissions = append(g.omissions, k.remark(words, reason))
}

// blame keeps the first mistake, since kustomize takes any error in reading a kustomization for its absence.
func (g *guard) blame(k *Kustomization, words string, err error) error {
	if g.mistake == nil {
		g.mistake = new(k.remark(words, err.Error()))
	}
	return err
}

func (k *Kustomization) remark(words, text string) remark {
	r := remark{File: k.File, Text: secret.URLs(text)}
	if words != "" {
		r.Line = render.LineOf(k.text, words)
	}
	return r
}
