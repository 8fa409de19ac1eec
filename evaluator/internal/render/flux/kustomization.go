package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// kustomizationSpec is what a Kustomization adds to the folder that it points to.
type kustomizationSpec struct {
	TargetNamespace, NamePrefix, NameSuffix string
	Components                              []string
	IgnoreMissingComponents                 bool
	patches
	CommonMetadata commonMetadata
	PostBuild      *postBuild
	Prune, Force   bool
	DeletionPolicy string
}

// patches is what a Kustomization and a post-renderer have in common.
type patches struct {
	Patches []types.Patch
	Images  []types.Image
	// The API versions before v1 have these too.
	PatchesStrategicMerge []json.RawMessage
	PatchesJSON6902       []struct {
		Patch  json.RawMessage
		Target *types.Selector
	}
}

func (p patches) amendment() *kustomize.Amendment {
	a := &kustomize.Amendment{Lenient: true, Patches: p.Patches, Images: p.Images}
	for _, patch := range p.PatchesStrategicMerge {
		a.Patches = append(a.Patches, types.Patch{Patch: string(patch)})
	}
	for _, patch := range p.PatchesJSON6902 {
		a.Patches = append(a.Patches, types.Patch{Patch: string(patch.Patch), Target: patch.Target})
	}
	return a
}

type commonMetadata struct{ Labels, Annotations map[string]string }

func (t *tool) kustomization(ctx context.Context, d *fleet.Deployer) *fleet.Unit {
	var spec kustomizationSpec
	if !d.Spec(&spec) {
		return t.Gap(d, "its path is not built, since a value in its spec has the wrong type")
	}
	source, path, field := sourceOf(d.Document)
	a, failure := t.locate(ctx, d, source, path, field, []any{"spec", "path"})
	if failure == nil && !t.Files.IsDir(a.dir) {
		failure = t.Fault(d, "its path "+path+" is a file, and Flux builds a folder", "spec", "path")
	}
	if failure != nil {
		failure.Leads = true
		return failure
	}
	variables := t.variablesOf(d, spec.PostBuild)
	if name, isInvalid := variables.invalidName(); isInvalid {
		return t.Fault(d, fmt.Sprintf("Flux refuses the variable name %q: it may have only letters, digits and _", name), "spec", "postBuild", "substitute", name)
	}

	amendment := spec.amendment()
	amendment.Namespace, amendment.NamePrefix, amendment.NameSuffix = spec.TargetNamespace, spec.NamePrefix, spec.NameSuffix
	amendment.Components = slices.DeleteFunc(spec.Components, func(component string) bool {
		return spec.IgnoreMissingComponents && !t.Files.Exists(filepath.Join(a.dir, component))
	})
	if !hasKustomization(t.Files, a.dir) {
		amendment.Generates, amendment.Generated = true, t.generate(a)
	}
	build := t.Kustomize(a.dir, t.RepositoryOf(a.top), amendment)

	owner := d.Name()
	delivery := manifest.Delivery{
		Tool: manifest.Flux, Method: manifest.ServerSide, Owner: owner, Replaces: spec.Force, Kept: !spec.Prune,
		Orphaned: spec.DeletionPolicy == "Orphan" || !spec.Prune && cmp.Or(spec.DeletionPolicy, "MirrorPrune") == "MirrorPrune" || d.Delivery.Kept,
		Awaits:   func(other string) bool { return t.awaits(owner, other) },
	}
	labels := map[string]string{kustomizeGroup + "/name": d.Text("metadata", "name"), kustomizeGroup + "/namespace": d.Namespace()}
	maps.Copy(labels, spec.CommonMetadata.Labels)
	edit := newEditor(t.Memo, variables, commonMetadata{labels, spec.CommonMetadata.Annotations})

	var u *fleet.Unit
	u = t.NewUnit(d, build.Dir, func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, err := build.Output(ctx, kustomize.Use{Rewrite: edit.rewrite, Skip: env.Skip, Amender: d.Document})
		for _, document := range output.Documents {
			document.Walked, document.Secrets, document.Doubt = variables.isOpen || !t.IsAnchored, variables.secrets, d.Doubt
		}
		if output.Basis != "" {
			output.Basis += fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(d.JSON(), "%q", variables.values)))
		}
		return fleet.Deliver(output, u, a.top, delivery), err
	})
	u.Leads, u.IsFetched, u.Inputs = true, a.isFetched, append(u.Inputs, variables.files...)
	if u.Root = build.Root(t.Files); amendment.Generates {
		u.Inputs = append(u.Inputs, a.dir)
	}
	return u
}

func hasKustomization(files *workspace.Workspace, dir string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool { return files.Exists(filepath.Join(dir, name)) })
}

// unsourced is what Flux leaves out of an artifact by itself, as far as it can be YAML.
const unsourced = `.git/
.github/
.circleci/
.travis.yml
.gitlab-ci.yml
appveyor.yml
.drone.yml
cloudbuild.yaml
codeship-services.yml
codeship-steps.yml
.goreleaser.yml
.sops.yaml
.flux.yaml`

// generate lists the resources of a folder without a kustomization, as Flux does: each YAML file, and each folder that
// has a kustomization in place of what is in it.
func (t *tool) generate(a artifact) (resources []string) {
	var stated []gitignore.Pattern
	if a.source != nil {
		stated = patternsIn(a.source.Text("spec", "ignore"), nil)
	}
	var enter func(steps []string, patterns []gitignore.Pattern)
	enter = func(steps []string, patterns []gitignore.Pattern) {
		dir := filepath.Join(a.top, filepath.Join(steps...))
		own, _ := t.Files.ReadFile(filepath.Join(dir, ".sourceignore"), manifest.MaxObjectSize) // Most folders have none.
		patterns = slices.Concat(patterns, patternsIn(string(own), steps))
		matcher := gitignore.NewMatcher(slices.Concat(patterns, stated))
		entries, _ := t.Files.ReadDir(dir) // The walk reports a folder that cannot be read.
		for _, entry := range entries {
			path, below := filepath.Join(dir, entry.Name()), append(slices.Clip(steps), entry.Name())
			relative := "./" + filepath.ToSlash(strings.TrimPrefix(path, a.dir+string(filepath.Separator)))
			switch extension := filepath.Ext(path); {
			case workspace.Within(path, a.dir):
				enter(below, patterns)
			case !workspace.Within(a.dir, path) || matcher.Match(below, entry.IsDir()) || t.Ignored(path, entry.IsDir()):
			case entry.IsDir() && !hasKustomization(t.Files, path):
				enter(below, patterns)
			case entry.IsDir() || extension == ".yaml" || extension == ".yml":
				resources = append(resources, relative)
			}
		}
	}
	if !workspace.Within(a.top, a.dir) {
		a.top = a.dir
	}
	enter(nil, patternsIn(unsourced, nil))
	return resources
}

func patternsIn(text string, folder []string) (patterns []gitignore.Pattern) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
