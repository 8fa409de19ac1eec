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
)

func pluginEntries(spec *types.Kustomization) []string {
	return slices.Concat(spec.Generators, spec.Transformers, spec.Validators)
}

// screenPlugins writes the configuration of each built-in plugin inline, once it is seen to fetch nothing, so that
// kustomize never reads one that was not screened. It leaves out all other plugins.
func (s *screen) screenPlugins(k *Kustomization) error {
	for _, entries := range []*[]string{&k.spec.Generators, &k.spec.Transformers, &k.spec.Validators} {
		var screened []string
		for _, entry := range *entries {
			if isRemote(entry) {
				s.omit(k, entry, withoutCredentials(entry)+" is remote, and is not fetched")
				continue
			}
			configurations, err := s.configurations(k, entry)
			if err != nil {
				return s.blame(k, entry, err)
			}
			for _, configuration := range configurations {
				if obstacle := s.obstacleTo(configuration); obstacle != "" {
					s.omit(k, entry, obstacle)
				} else {
					screened = append(screened, string(configuration))
				}
			}
		}
		*entries = screened
	}
	return nil
}

// configurations gives those of an entry, which is inline, a file, or a kustomization that yields them.
func (s *screen) configurations(k *Kustomization, entry string) ([][]byte, error) {
	folder, isDir, _ := find(k.Dir(), entry)
	if !isDir {
		return k.pluginsIn(entry)
	}
	if slices.Contains(s.nested, folder) || folder == s.root {
		return nil, fmt.Errorf("%s is among its own plugins", entry)
	}
	s.nested = append(s.nested, folder)
	defer func() { s.nested = s.nested[:len(s.nested)-1] }()
	resources, err := s.run(folder)
	if err != nil {
		return nil, errors.New(tidy(err.Error()))
	}
	return textsOf(resources)
}

func (k *Kustomization) pluginsIn(entry string) ([][]byte, error) {
	content := []byte(entry)
	if !isInline(entry) {
		path, _, found := find(k.Dir(), entry)
		if !found {
			return nil, fmt.Errorf("%s does not exist", entry)
		}
		var err error
		if content, err = k.files.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err := checkAliases(content); err != nil {
		return nil, err
	}
	resources, err := provider.NewDepProvider().GetResourceFactory().SliceFromBytes(content)
	if err != nil {
		return nil, errors.New(tidy(err.Error()))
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
func (s *screen) obstacleTo(configuration []byte) string {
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
	if meta.Kind == "ReplacementTransformer" && s.leeway >= noReplacements {
		return "the replacements are not made, since objects that they use are left out"
	}
	return ""
}
