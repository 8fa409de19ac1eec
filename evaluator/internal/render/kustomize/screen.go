package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// screen is the file system of one attempt at a build. Kustomize has no switch against fetching, and its HTTP and
// git go round the file system; so the screen hands it each kustomization with everything remote taken out.
type screen struct {
	filesys.FileSystem
	stopped func() error
	build   *Build
	root    string
	leeway  leeway

	// folders are those whose files may be read: the repository, and those of the kustomizations so far.
	folders []string
	// nested holds the folders of plugin configurations that are being built.
	nested     []string
	omissions  []remark
	mistake    *remark
	vars       []types.Var
	hasOpenAPI bool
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
	file string
	line int
	text string
}

func newScreen(ctx context.Context, build *Build, root string, allowed leeway) *screen {
	return &screen{
		FileSystem: filesys.MakeFsOnDisk(), stopped: ctx.Err, build: build, root: root, leeway: allowed,
		folders: []string{build.Repository, root},
	}
}

// ReadFile is kustomize's only way to a local file.
func (s *screen) ReadFile(path string) ([]byte, error) {
	if err := s.stopped(); err != nil {
		return nil, err
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	flux := s.build.Flux
	if flux != nil && flux.Generated != nil && dir == s.root && name == "kustomization.yaml" {
		return s.rewrite(s.build.generated(dir))
	}
	content, err := s.build.Overlay.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if render.IsKustomizationFile(name) {
		s.folders = append(s.folders, dir)
		k := &Kustomization{File: path, files: s.build.Overlay, text: string(content)}
		// Kustomize refuses a malformed or empty one in the same way, before it follows anything.
		if k.spec.Unmarshal(content) == nil && k.spec.CheckEmpty() == nil {
			return s.rewrite(k)
		}
	}
	resolved := render.RealPath(path)
	if !slices.ContainsFunc(s.folders, func(folder string) bool { return folder != "" && render.Within(folder, resolved) }) {
		return nil, fmt.Errorf("%s lies outside the repository", path)
	}
	return content, checkAliases(content)
}

// rewrite gives the kustomization that kustomize gets to see.
func (s *screen) rewrite(k *Kustomization) ([]byte, error) {
	spec := &k.spec
	spec.FixKustomization()
	if k.Dir() == s.root && s.build.Flux != nil {
		s.build.Flux.amend(spec)
	}
	if err := s.modernize(k); err != nil {
		return nil, s.blame(k, "", err)
	}
	s.omitRemote(k)
	if err := errors.Join(s.checkReferences(k), s.screenPlugins(k)); err != nil {
		return nil, err
	}
	s.loosen(k)
	s.hasOpenAPI = s.hasOpenAPI || len(spec.OpenAPI) > 0
	if !slices.Contains(spec.BuildMetadata, types.OriginAnnotations) {
		spec.BuildMetadata = append(spec.BuildMetadata, types.OriginAnnotations)
	}
	return json.Marshal(spec)
}

// omitRemote takes out what is not on this disk.
func (s *screen) omitRemote(k *Kustomization) {
	spec := &k.spec
	omit := func(reference string) bool {
		if isRemote(reference) {
			s.omit(k, reference, withoutCredentials(reference)+" is remote, and is not fetched")
		}
		return isRemote(reference)
	}
	for _, references := range []*[]string{&spec.Resources, &spec.Components, &spec.Crds, &spec.Configurations} {
		*references = slices.DeleteFunc(*references, omit)
	}
	spec.Patches = slices.DeleteFunc(spec.Patches, func(patch types.Patch) bool { return omit(patch.Path) })
	spec.Replacements = slices.DeleteFunc(spec.Replacements, func(r types.ReplacementField) bool { return omit(r.Path) })
	if omit(spec.OpenAPI["path"]) {
		spec.OpenAPI = nil
	}
	for i := range spec.ConfigMapGenerator {
		dropSources(&spec.ConfigMapGenerator[i].KvPairSources, omit)
	}
	for i := range spec.SecretGenerator {
		// The files of secrets are kept out of repositories on purpose.
		dropSources(&spec.SecretGenerator[i].KvPairSources, func(reference string) bool {
			if _, _, found := find(k.Dir(), reference); found {
				return false
			}
			if !omit(reference) {
				s.omit(k, reference, "the secret's file "+reference+" is not here")
			}
			// A type would demand the keys that are now missing.
			spec.SecretGenerator[i].Type = ""
			return true
		})
	}
	for _, chart := range spec.HelmCharts {
		s.omit(k, chart.Name, "the chart "+chart.Name+" under helmCharts is not rendered")
	}
	spec.HelmCharts, spec.HelmGlobals = nil, nil
}

func dropSources(sources *types.KvPairSources, drop func(reference string) bool) {
	sources.EnvSources = slices.DeleteFunc(sources.EnvSources, drop)
	sources.FileSources = slices.DeleteFunc(sources.FileSources, func(source string) bool { return drop(withoutKey(source)) })
}

// withoutCredentials keeps a token in a URL out of the report.
func withoutCredentials(reference string) string {
	address, err := url.Parse(reference)
	if err != nil || address.Host == "" {
		return reference[strings.LastIndexByte(reference, '@')+1:]
	}
	address.User, address.RawQuery = nil, ""
	return address.String()
}

// checkReferences says plainly what kustomize would bury under its attempts at a file, a folder and a repository.
func (s *screen) checkReferences(k *Kustomization) error {
	for _, reference := range slices.Concat(k.spec.Resources, k.spec.Components, inputsOf(&k.spec)) {
		path, isDir, found := find(k.Dir(), reference)
		switch {
		case reference == "":
		case !found && strings.Contains(reference, "${"):
			s.omit(k, reference, "the path "+reference+" has a placeholder that is not filled in")
			return errors.New("a path has a placeholder")
		case !found:
			return s.blame(k, reference, fmt.Errorf("%s does not exist", reference))
		case isDir && Read(k.files, path) == nil:
			return s.blame(k, reference, fmt.Errorf("the folder %s has no kustomization", reference))
		}
	}
	for _, patch := range k.spec.Patches {
		if err := checkAliases([]byte(patch.Patch)); err != nil {
			return s.blame(k, "patch", err)
		}
	}
	return nil
}

// loosen keeps the steps that aim at objects which were left out from failing the build.
func (s *screen) loosen(k *Kustomization) {
	spec := &k.spec
	if s.leeway >= optionalPatches {
		amends := func(g types.GeneratorArgs) bool { return g.Behavior == "merge" || g.Behavior == "replace" }
		spec.ConfigMapGenerator = slices.DeleteFunc(spec.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return amends(g.GeneratorArgs) })
		spec.SecretGenerator = slices.DeleteFunc(spec.SecretGenerator, func(g types.SecretArgs) bool { return amends(g.GeneratorArgs) })
		spec.Patches, spec.Replicas = k.separate(spec.Patches, true), nil
	}
	if s.leeway >= noReplacements {
		spec.Replacements = nil
	}
}

func (s *screen) omit(k *Kustomization, words, reason string) {
	s.omissions = append(s.omissions, k.remark(words, reason))
}

// blame keeps the first mistake, since kustomize takes any error in reading a kustomization for its absence.
func (s *screen) blame(k *Kustomization, words string, err error) error {
	if s.mistake == nil {
		mistake := k.remark(words, err.Error())
		s.mistake = &mistake
	}
	return err
}

func (k *Kustomization) remark(words, text string) remark {
	r := remark{file: k.File, text: text}
	if words != "" {
		r.line = render.LineOf(k.text, words)
	}
	return r
}
