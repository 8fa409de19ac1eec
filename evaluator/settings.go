package evaluator

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
)

// FindConfig gives the .crdpolicy.yaml of a folder or of its nearest parent within the repository, or "" if there is none.
// The command line passes it as Options.ConfigFile; the functions of this package never look for one themselves.
func FindConfig(dir string) (string, error) {
	return config.Find(dir)
}

// loadSettings reads the settings file, and fills from it the options that are empty. Targets are left to resolveTargets.
func loadSettings(o Options) (Options, *config.Config, error) {
	if err := config.CheckMethod(o.Apply); err != nil {
		return o, nil, err
	}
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
	stated, _ := time.ParseDuration(c.BuildTimeout) // Load has checked it, and none is zero.
	o.BuildTimeout = cmp.Or(o.BuildTimeout, stated)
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

func (c *Checker) valueSets(chart string) []discover.ValueSet {
	byName := c.settings.ValueSets(chart)
	var sets []discover.ValueSet
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		set := byName[name]
		sets = append(sets, discover.ValueSet{Name: name, Files: set.Files, Set: set.Set, ReleaseName: set.ReleaseName, Namespace: set.Namespace})
	}
	return sets
}

func (c *Checker) roots() (roots []discover.Root) {
	for _, name := range slices.Sorted(maps.Keys(c.settings.Clusters)) {
		cluster := c.settings.Clusters[name]
		roots = append(roots, discover.Root{Name: name, Path: cluster.Path, Values: cluster.Values, Environment: cluster.Environment})
	}
	return roots
}
