package source

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
)

// ownSource is the name that `flux bootstrap` gives the repository that holds Flux's own objects.
const ownSource = "flux-system"

// fluxObject is an object that tells Flux what to build, and the file that has it.
type fluxObject struct {
	*manifest.Document
	in *file
}

// fluxPlanner follows the Kustomizations of Flux that point into the tree.
type fluxPlanner struct {
	*Source
	// addresses holds the URL of each GitRepository by its name.
	addresses map[string]string
	// artifacts holds what an ArtifactGenerator copies into each ExternalArtifact, by its name.
	artifacts map[string][]artifactCopy
	// settings holds the ConfigMaps by their names. It is nil until a Kustomization takes variables from one.
	settings map[string][]fluxObject
}

func (s *Source) planFlux(ctx context.Context) error {
	objects, err := s.objectsWith("fluxcd.io/", func(f *file) bool { return f.mayBeFlux })
	if err != nil {
		return err
	}
	p := &fluxPlanner{Source: s, addresses: map[string]string{}, artifacts: map[string][]artifactCopy{}}
	for _, o := range objects {
		switch o.Text("kind") {
		case "GitRepository":
			p.addresses[o.Text("metadata", "name")] = o.Text("spec", "url")
		case "ArtifactGenerator":
			p.noteArtifacts(o)
		}
	}
	for _, o := range objects {
		// One without a source is a patch.
		if o.Text("kind") == "Kustomization" && groupOf(o.Text("apiVersion")) == "kustomize.toolkit.fluxcd.io" &&
			has(o.Document, "spec", "sourceRef") {
			if err := p.follow(ctx, o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Source) objectsWith(words string, mayHave func(*file) bool) ([]fluxObject, error) {
	var objects []fluxObject
	for _, f := range s.tree.files {
		if f.named || !mayHave(f) {
			continue
		}
		documents, err := f.documentsWith(words)
		if err != nil {
			return nil, err
		}
		for _, d := range documents {
			objects = append(objects, fluxObject{d, f})
		}
	}
	return objects, nil
}

func (p *fluxPlanner) follow(ctx context.Context, o fluxObject) error {
	flux, err := kustomize.ReadFlux(o.Document)
	if err != nil {
		p.addNote(o.File, o.Line, "its path is not built, since a value in its spec has the wrong type", o.in.real)
		return nil //nolint:nilerr // The rules report the value, where the CRD is known.
	}
	top, dir, found := p.locate(o, flux)
	if !found {
		p.addNote(o.File, o.Line, "the path that it builds is not in this repository", o.in.real)
		return nil
	}
	if flux.IgnoreMissingComponents {
		flux.Components = slices.DeleteFunc(flux.Components, func(path string) bool { return !isFolder(filepath.Join(dir.real, path)) })
	}
	if p.at(dir.real) == nil {
		if flux.Generated, err = p.generate(ctx, top, dir); err != nil {
			return err
		}
	}
	inputs, err := p.takeVariables(o, flux)
	if err != nil {
		return err
	}
	origin := "Flux Kustomization " + o.Text("metadata", "name") + " in " + o.File
	p.addKustomization(&kustomize.Build{Dir: dir.path, Flux: flux}, origin, origin, append(inputs, o.in.real)...)
	return nil
}

// locate gives the folder to build, and the real path of the top of its source. That is usually the top of the
// repository, but a repository may hold several trees.
func (p *fluxPlanner) locate(o fluxObject, flux *kustomize.Flux) (top string, dir place, found bool) {
	path := filepath.Clean(filepath.FromSlash("/" + flux.Path))
	if flux.SourceRef.Kind == "ExternalArtifact" {
		var isCopied bool
		if path, isCopied = p.copiedFrom(flux.SourceRef.Name, path); !isCopied {
			return "", place{}, false
		}
	}
	address, own := p.addresses[flux.SourceRef.Name], p.addresses[ownSource]
	isKnown := flux.SourceRef.Kind == "GitRepository" && address != "" && own != ""
	isOwn := isKnown && repositoryName(address) == repositoryName(own)
	// Any tree has a top, so that path alone is no sign of being this one.
	if !isOwn && (isKnown || len(path) == 1) {
		return "", place{}, false
	}

	here, repository := filepath.Dir(o.in.real), p.repositoryOf(filepath.Dir(o.in.real))
	for above := here; render.Within(repository, above); above = filepath.Dir(above) {
		if isFolder(filepath.Join(above, path)) {
			top, found = above, true
		}
		if above == repository {
			break
		}
	}
	relative, err := filepath.Rel(here, filepath.Join(top, path))
	shown := filepath.Join(filepath.Dir(o.File), relative)
	return top, place{shown, render.RealPath(shown)}, found && err == nil && isFolder(shown)
}

type artifactCopy struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (p *fluxPlanner) noteArtifacts(generator fluxObject) {
	var object struct {
		Spec struct {
			Artifacts []struct {
				Name string         `json:"name"`
				Copy []artifactCopy `json:"copy"`
			} `json:"artifacts"`
		} `json:"spec"`
	}
	if json.Unmarshal(generator.JSON(), &object) == nil {
		for _, artifact := range object.Spec.Artifacts {
			p.artifacts[artifact.Name] = append(p.artifacts[artifact.Name], artifact.Copy...)
		}
	}
}

// copiedFrom leads from a path in an artifact to the path in its source, where a whole folder is copied, as from
// "@source/apps/**" to "@artifact/".
func (p *fluxPlanner) copiedFrom(artifact, path string) (string, bool) {
	withoutAlias := func(reference string) string {
		_, rest, _ := strings.Cut(reference, "/")
		return filepath.Clean(filepath.FromSlash("/" + rest))
	}
	for _, c := range p.artifacts[artifact] {
		from, isWhole := strings.CutSuffix(c.From, "/**")
		if to := withoutAlias(c.To); isWhole && render.Within(to, path) {
			return filepath.Join(withoutAlias(from), path[len(to):]), true
		}
	}
	return "", false
}

// repositoryName gives "host/owner/name", whatever the protocol.
func repositoryName(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// generate lists the resources of a folder without a kustomization, as Flux does: each file of manifests, and each
// folder that has a kustomization in place of what is in it.
func (p *fluxPlanner) generate(ctx context.Context, top string, dir place) ([]string, error) {
	unsourced := ignoreRules{}.with(filepath.Join(top, ".sourceignore"))
	below, err := walk(ctx, []string{dir.path}, nil, func(path string, isDir bool) bool {
		return p.options.Ignore(path, isDir) || unsourced.ignoresPath(top, render.RealPath(path), isDir)
	})
	if err != nil {
		return nil, err
	}
	folders := indexKustomizations(below, p.overlay).found
	isInside := func(path string) bool {
		return slices.ContainsFunc(folders, func(f place) bool { return f.real != path && render.Within(f.real, path) })
	}

	var chosen []place
	for _, folder := range folders {
		if !isInside(folder.real) && !p.at(folder.real).IsComponent {
			chosen = append(chosen, folder)
		}
	}
	for _, f := range below.files {
		if !isInside(f.real) && !strings.EqualFold(filepath.Ext(f.path), ".json") && p.isAllManifests(f) {
			chosen = append(chosen, f.place)
		}
	}
	resources := []string{}
	for _, resource := range chosen {
		relative, err := filepath.Rel(dir.path, resource.path)
		if err != nil {
			return nil, err
		}
		resources = append(resources, "./"+filepath.ToSlash(relative))
	}
	return resources, nil
}

func (p *fluxPlanner) isAllManifests(f *file) bool {
	content, err := p.overlay.ReadFile(f.path)
	if err != nil {
		return false
	}
	batch := sift(render.ParseWalked(f.path, 1, content), surroundingsOf(f, nil))
	return len(batch.Documents) > 0 && batch.PassedOver+len(batch.Unchecked) == 0
}

// takeVariables adds those of the ConfigMaps in the tree, and gives the real paths of their files.
// A Secret's are left as placeholders, so that they appear in no message.
func (p *fluxPlanner) takeVariables(o fluxObject, flux *kustomize.Flux) (inputs []string, err error) {
	variables := map[string]string{}
	for _, from := range flux.PostBuild.SubstituteFrom {
		if from.Kind != "ConfigMap" {
			continue
		}
		if err := p.indexSettings(); err != nil {
			return nil, err
		}
		if settings, found := nearest(p.settings[from.Name], o.in.real); found {
			inputs = append(inputs, settings.in.real)
			if data, ok := lookUp(settings.Object, "data").(ast.Object); ok {
				data.Foreach(func(key, value *ast.Term) {
					name, _ := key.Value.(ast.String)
					if text, isText := value.Value.(ast.String); isText {
						variables[string(name)] = string(text)
					}
				})
			}
		}
	}
	maps.Copy(variables, flux.PostBuild.Substitute)
	for name, value := range variables {
		variables[name] = strings.ReplaceAll(value, "\n", "")
	}
	flux.PostBuild.Substitute = variables
	return inputs, nil
}

func (p *fluxPlanner) indexSettings() error {
	if p.settings != nil {
		return nil
	}
	p.settings = map[string][]fluxObject{}
	objects, err := p.objectsWith("ConfigMap", func(f *file) bool { return f.mayBeManifest })
	for _, o := range objects {
		if name := o.Text("metadata", "name"); o.Text("kind") == "ConfigMap" {
			p.settings[name] = append(p.settings[name], o)
		}
	}
	return err
}

// nearest gives the object that shares the deepest folder with a file, unless another does too.
func nearest(objects []fluxObject, file string) (fluxObject, bool) {
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		within, _ := partition(objects, func(o fluxObject) bool { return render.Within(dir, o.in.real) })
		if len(within) == 1 {
			return within[0], true
		}
		if len(within) > 1 || dir == filepath.Dir(dir) {
			return fluxObject{}, false
		}
	}
}
