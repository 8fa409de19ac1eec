package kustomize

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

func pluginEntries(spec *types.Kustomization) []string {
	return slices.Concat(spec.Generators, spec.Transformers, spec.Validators)
}

// guardPlugins writes the configuration of each built-in plugin inline, once it is seen to fetch nothing, so that
// kustomize never reads one that was not vetted. It leaves out all other plugins.
func (g *guard) guardPlugins(k *Kustomization) error {
	for _, entries := range []*[]string{&k.spec.Generators, &k.spec.Transformers, &k.spec.Validators} {
		var vetted []string
		for _, entry := range *entries {
			if isRemote(entry) {
				g.omit(k, entry, withoutCredentials(entry)+" is remote, and is not fetched")
				continue
			}
			configurations, err := g.configurations(k, entry)
			if err != nil {
				return g.blame(k, entry, err)
			}
			for _, configuration := range configurations {
				if obstacle := g.obstacleTo(configuration); obstacle != "" {
					g.omit(k, entry, obstacle)
				} else {
					vetted = append(vetted, string(configuration))
				}
			}
		}
		*entries = vetted
	}
	return nil
}

// configurations gives those of an entry, which is inline, a file, or a kustomization that yields them.
func (g *guard) configurations(k *Kustomization, entry string) ([][]byte, error) {
	folder, isDir, _ := k.find(entry)
	if !isDir {
		return k.pluginsIn(entry)
	}
	if slices.Contains(g.nested, folder) || folder == g.root {
		return nil, fmt.Errorf("%s is among its own plugins", entry)
	}
	g.nested = append(g.nested, folder)
	defer func() { g.nested = g.nested[:len(g.nested)-1] }()
	resources, err := g.run(folder)
	if err != nil {
		return nil, errors.New(g.tidy(err.Error()))
	}
	return textsOf(resources)
}

func (k *Kustomization) pluginsIn(entry string) ([][]byte, error) {
	content := []byte(entry)
	if !isInline(entry) {
		path, _, found := k.find(entry)
		if !found {
			return nil, fmt.Errorf("%s does not exist", entry)
		}
		var err error
		if content, err = render.ReadFile(k.files, path); err != nil {
			return nil, err
		}
	}
	if err := checkAliases(content); err != nil {
		return nil, err
	}
	resources, err := provider.NewDepProvider().GetResourceFactory().SliceFromBytes(content)
	if err != nil {
		return nil, errors.New(secret.Message(causeOf(err.Error())))
	}
	return textsOf(resources)
}

func textsOf(resources []*resource.Resource) ([][]byte, error) {
	texts := make([][]byte, len(resources))
	for i, r := range resources {
		var err error
		if texts[i], err = r.MarshalJSON(); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// plugin has every field by which a built-in plugin names a file, or holds YAML.
type plugin struct {
	types.TypeMeta
	types.KvPairSources
	Path           string   `json:"path"`
	Paths          []string `json:"paths"`
	TargetFilePath string   `json:"targetFilePath"`
	Replacements   []struct {
		Path string `json:"path"`
	} `json:"replacements"`
	Patch   string `json:"patch"`
	Patches string `json:"patches"`
}

// inputsOfPlugin decodes as the plugins do, so that it sees the same references.
func inputsOfPlugin(configuration []byte) ([]string, error) {
	var p plugin
	err := yaml.Unmarshal(configuration, &p)
	references := slices.Concat([]string{p.Path, p.TargetFilePath}, p.Paths, sourcesOf(p.KvPairSources))
	for _, replacement := range p.Replacements {
		references = append(references, replacement.Path)
	}
	for _, inline := range append(p.Paths, p.Patch, p.Patches) {
		err = errors.Join(err, checkAliases([]byte(inline)))
	}
	return references, err
}

// obstacleTo says why a plugin is left out, or nothing.
func (g *guard) obstacleTo(configuration []byte) string {
	var meta types.TypeMeta
	_ = yaml.Unmarshal(configuration, &meta)
	if meta.APIVersion != konfig.BuiltinPluginApiVersion || meta.Kind == "HelmChartInflationGenerator" {
		return "the plugin " + meta.Kind + " is not run"
	}
	references, err := inputsOfPlugin(configuration)
	if err != nil {
		return "the configuration of " + meta.Kind + " cannot be read, so it is not run"
	}
	if i := slices.IndexFunc(references, isRemote); i >= 0 {
		return withoutCredentials(references[i]) + " is remote, and is not fetched"
	}
	if meta.Kind == "ReplacementTransformer" && g.leeway >= noReplacements {
		return "the replacements are not made, since objects that they use are left out"
	}
	return ""
}
