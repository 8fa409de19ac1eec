// Package kustomize builds kustomizations, also as Flux and Argo CD amend them, without running a plugin or fetching anything.
package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Kustomization is what one kustomization file refers to. All paths are real paths.
type Kustomization struct {
	File        string
	IsComponent bool
	// Bases are the folders among its resources, and Components those among its components.
	Bases, Components []string
	// Resources are the files of whole objects.
	Resources []string
	// Inputs are all other files and folders that it reads: patches, generators' data, configurations.
	Inputs []string
	// Missing are the files and folders that it names and that are not there.
	Missing []string

	files *workspace.Workspace
	text  string
	spec  types.Kustomization
	// mentioned is set for one that does not parse, whose patches are no whole objects for all that.
	mentioned []string
}

// Read gives the kustomization of a folder, or nil if there is none. Of a malformed one it gives what can be made out.
func Read(files *workspace.Workspace, dir string) *Kustomization {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := filepath.Join(dir, name)
		content, err := render.ReadFile(files, file)
		if err != nil {
			continue
		}
		k := &Kustomization{File: file, files: files, text: string(content)}
		// The build reports the fault.
		if yaml.Unmarshal(content, &k.spec) != nil {
			k.mentioned = mentionedFiles(k.text)
		}
		if strings.Contains(k.spec.APIVersion, "fluxcd.io/") {
			continue
		}
		k.spec.FixKustomization()
		k.resolve()
		return k
	}
	return nil
}

// Dir is the folder that the kustomization's paths start from.
func (k *Kustomization) Dir() string {
	return filepath.Dir(k.File)
}

func (k *Kustomization) resolve() {
	k.Bases, k.Components, k.Resources, k.Inputs, k.Missing = nil, nil, nil, nil, nil
	k.IsComponent = k.spec.Kind == types.ComponentKind
	for _, reference := range k.spec.Resources {
		if path, isDir, found := k.find(reference); isDir {
			k.Bases = append(k.Bases, path)
		} else if found {
			k.Resources = append(k.Resources, path)
		}
	}
	for _, reference := range k.spec.Components {
		if path, isDir, _ := k.find(reference); isDir {
			k.Components = append(k.Components, path)
		}
	}

	inputs := append(inputsOf(&k.spec), k.mentioned...)
	for _, entry := range pluginEntries(&k.spec) {
		inputs = append(inputs, entry)
		configurations, _ := k.pluginsIn(entry)
		for _, configuration := range configurations {
			files, _ := inputsOfPlugin(configuration)
			inputs = append(inputs, files...)
		}
	}
	home := types.HelmDefaultHome
	if k.spec.HelmGlobals != nil {
		home = cmp.Or(k.spec.HelmGlobals.ChartHome, home)
	}
	for _, chart := range k.spec.HelmCharts {
		inputs = append(append(inputs, chart.ValuesFile, chartAt(home, chart)), chart.AdditionalValuesFiles...)
	}
	for _, reference := range slices.Concat(k.spec.Resources, k.spec.Components, inputs) {
		if _, _, found := k.find(reference); !found && reference != "" && !isRemote(reference) && !isInline(reference) {
			k.Missing = append(k.Missing, filepath.Join(k.Dir(), reference))
		}
	}
	for _, reference := range inputs {
		if path, _, found := k.find(reference); found {
			k.Inputs = append(k.Inputs, path)
		}
	}
}

func mentionedFiles(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`[]{},"'`, r) })
	return slices.DeleteFunc(words, func(word string) bool { return !render.HasManifestExtension(word) })
}

// inputsOf gives every reference that kustomize loads as a file, but for resources and plugins.
func inputsOf(spec *types.Kustomization) []string {
	references := append([]string{spec.OpenAPI["path"]}, spec.Crds...)
	references = append(references, spec.Configurations...)
	for _, patch := range patchesOf(spec) {
		references = append(references, patch.Path)
	}
	for _, replacement := range spec.Replacements {
		references = append(references, replacement.Path)
	}
	for _, generator := range spec.ConfigMapGenerator {
		references = append(references, sourcesOf(generator.KvPairSources)...)
	}
	for _, generator := range spec.SecretGenerator {
		references = append(references, sourcesOf(generator.KvPairSources)...)
	}
	return references
}

func sourcesOf(sources types.KvPairSources) []string {
	references := append([]string{sources.EnvSource}, sources.EnvSources...)
	for _, source := range sources.FileSources {
		references = append(references, withoutKey(source))
	}
	return references
}

// withoutKey gives the path of a generator's "key=path".
func withoutKey(source string) string {
	if _, path, found := strings.Cut(source, "="); found && !isRemote(source) {
		return path
	}
	return source
}

// find gives the real path of a local reference.
func (k *Kustomization) find(reference string) (path string, isDir, found bool) {
	if reference == "" || isRemote(reference) {
		return "", false, false
	}
	if path = reference; !filepath.IsAbs(path) {
		path = filepath.Join(k.Dir(), reference)
	}
	info, err := k.files.Stat(path)
	if err != nil {
		return "", false, false
	}
	return k.files.RealPath(path), info.IsDir(), true
}

// remote covers all that kustomize hands to HTTP or git, and the other hosts that its older releases took bare.
var remote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(git::|https?:|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@[^/]*[/:]|(github\.com|gitlab\.com|bitbucket\.org)[/:])`)
})

func isRemote(reference string) bool {
	// Kustomize compares in lower case, to which some letters outside ASCII also lead.
	return remote().MatchString(strings.ToLower(reference))
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(strings.TrimSpace(entry), "{")
}
