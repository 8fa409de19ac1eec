package evaluator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
)

// FindConfig gives the .crdpolicy.yaml of a folder or of its nearest parent within the repository, or "" if there is none.
// The command line passes it as Options.ConfigFile; the functions of this package never look for one themselves.
func FindConfig(dir string) (string, error) {
	return config.Find(dir)
}

// loadSettings reads the settings file, and fills from it the options that are empty. Targets are left to resolveTargets.
func loadSettings(o Options) (Options, *config.Config, error) {
	if o.ConfigFile == "" {
		return o, &config.Config{}, nil
	}
	c, err := config.Load(o.ConfigFile)
	if err != nil {
		return o, nil, err
	}
	o.ClientVersion = cmp.Or(o.ClientVersion, c.ClientVersion)
	o.FeatureGates = cmp.Or(o.FeatureGates, config.Switches(c.FeatureGates))
	o.RuntimeConfig = cmp.Or(o.RuntimeConfig, config.Switches(c.RuntimeConfig))
	o.Baseline = cmp.Or(o.Baseline, c.Baseline)
	o.CRDs, o.Policies, o.APIVersions = orElse(o.CRDs, c.CRDs), orElse(o.Policies, c.Policies), orElse(o.APIVersions, c.APIVersions)
	if !o.Changed {
		o.Paths = orElse(o.Paths, c.Paths)
	}
	return o, c, nil
}

func orElse(given, otherwise []string) []string {
	if len(given) > 0 {
		return given
	}
	return otherwise
}

// ignores reports whether the settings ignore a path, and the caller has not asked for it outright.
func (s *session) ignores(path string) bool {
	return s.settings.Ignores(path) && !s.settings.Under(s.askedFor, path)
}

// leavesOut says what a walk passes by. The hook walks the whole repository, and must agree with a run on the settings' paths.
func (s *session) leavesOut(path string, dir bool) bool {
	return s.ignores(path) || s.options.Changed && s.settings.Outside(path, dir)
}

func (s *session) valueSets(chart string) []source.ValueSet {
	byName := s.settings.ValueSets(chart)
	var sets []source.ValueSet
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		sets = append(sets, source.ValueSet{Name: name, Files: byName[name].Files, Set: byName[name].Set})
	}
	return sets
}
