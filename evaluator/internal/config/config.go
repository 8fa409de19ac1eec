// Package config reads what a team decides about its runs: the settings file, exceptions, ignore comments and the baseline.
package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Version is that of the settings file's format.
const Version = 1

// Off is the level of a rule whose findings are suppressed. The other levels are severities.
const Off = "off"

// Config is a settings file. Its paths are as the file has them, but for those that Load says it resolves.
// The zero value changes nothing.
type Config struct {
	Version       int                `yaml:"version"`
	Targets       []string           `yaml:"targets"`
	ClientVersion string             `yaml:"clientVersion"`
	FeatureGates  map[string]bool    `yaml:"featureGates"`
	RuntimeConfig map[string]bool    `yaml:"runtimeConfig"`
	Paths         []string           `yaml:"paths"`
	Ignore        []string           `yaml:"ignore"`
	CRDs          []string           `yaml:"crds"`
	APIVersions   []string           `yaml:"apiVersions"`
	Policies      []string           `yaml:"policies"`
	Baseline      string             `yaml:"baseline"`
	Rules         map[string]string  `yaml:"rules"`
	Overrides     []Override         `yaml:"overrides"`
	Exceptions    []Exception        `yaml:"exceptions"`
	Apply         string             `yaml:"apply"`
	BuildTimeout  string             `yaml:"buildTimeout"`
	Clusters      map[string]Cluster `yaml:"clusters"`
	// Sources maps the URL of a git repository or an artifact to the folder here that holds it.
	Sources map[string]string `yaml:"sources"`
	// Mirrors maps the start of a URL to another, or to a folder.
	Mirrors   map[string]string `yaml:"mirrors"`
	Admission Admission         `yaml:"admission"`

	file  string
	root  root
	lines map[string]int // by key, such as "exceptions[0].rule"
}

// Override holds the settings of some paths.
type Override struct {
	Paths   []string            `yaml:"paths"`
	Targets []string            `yaml:"targets"`
	Values  map[string]ValueSet `yaml:"values"`
	Apply   string              `yaml:"apply"`
}

// ValueSet is one way to install a chart.
type ValueSet struct {
	Files       []string `yaml:"files"`
	Set         []string `yaml:"set"`
	ReleaseName string   `yaml:"releaseName"`
	Namespace   string   `yaml:"namespace"`
}

// Find gives the settings file of a folder or of its nearest parent within the repository, or "" if there is none.
func Find(dir string) (string, error) {
	absolute := workspace.Disk().RealPath(dir)
	top := workspace.Disk().Repository(absolute)
	for {
		var found []string
		for _, name := range []string{".crdpolicy.yaml", ".crdpolicy.yml"} {
			if exists(filepath.Join(absolute, name)) {
				found = append(found, filepath.Join(dir, name))
			}
		}
		switch {
		case len(found) > 1:
			return "", fmt.Errorf("both %s and %s exist; keep one", found[0], found[1])
		case len(found) == 1:
			return found[0], nil
		case absolute == top || filepath.Dir(absolute) == absolute:
			return "", nil
		}
		absolute, dir = filepath.Dir(absolute), filepath.Join(dir, "..")
	}
}

func exists(path string) bool {
	return workspace.Disk().Exists(path)
}

// Load reads a settings file. It resolves the names of files and folders, which the file gives from its own folder,
// so that they can be opened. Rule ids are left to CheckRules.
func Load(file string) (*Config, error) {
	c := &Config{file: file, lines: map[string]int{}}
	if err := c.decode(); err != nil {
		return nil, err
	}
	if err := errors.Join(c.checkPatterns("ignore", c.Ignore), c.checkLevels(), c.checkOverrides(), c.checkExceptions(), c.checkChoices()); err != nil {
		return nil, err
	}

	c.root = newRoot(filepath.Dir(file))
	lists := [][]string{c.Paths, c.CRDs, c.Policies}
	for _, override := range c.Overrides {
		for _, set := range override.Values {
			lists = append(lists, set.Files)
		}
	}
	for name, cluster := range c.Clusters {
		if cluster.Path != "" {
			cluster.Path = c.resolve(cluster.Path)
		}
		c.resolveBundles(cluster.Targets)
		c.Clusters[name], lists = cluster, append(lists, cluster.Values)
	}
	for _, folders := range []map[string]string{c.Sources, c.Mirrors} {
		for url, folder := range folders {
			folders[url] = c.resolve(folder)
		}
	}
	for _, list := range lists {
		for i := range list {
			list[i] = c.resolve(list[i])
		}
	}
	if c.Baseline != "" {
		c.Baseline = c.resolve(c.Baseline)
	}
	c.resolveBundles(c.Targets)
	for _, override := range c.Overrides {
		c.resolveBundles(override.Targets)
	}
	return c, nil
}

func (c *Config) resolve(path string) string {
	if filepath.IsAbs(path) || strings.Contains(path, "://") || strings.HasPrefix(path, "git@") {
		return path
	}
	path = filepath.Join(filepath.Dir(c.file), path)
	// From a folder below the settings, "../../deploy/app" may be just ".".
	if short, err := filepath.Rel(c.root.working, c.root.absolute(path)); err == nil && !filepath.IsAbs(path) {
		return short
	}
	return path
}

// resolveBundles resolves the targets that are paths of built bundles.
func (c *Config) resolveBundles(targets []string) {
	for i, name := range targets {
		if strings.Contains(name, "/") || strings.HasSuffix(name, "gz") {
			targets[i] = c.resolve(name)
		}
	}
}

// At says of an error that the value of a key, such as "overrides[0].targets", caused it.
func (c *Config) At(key string, err error) error {
	return fmt.Errorf("%s:%d: %w", c.file, max(1, c.lines[key]), err)
}

func (c *Config) errorf(key, format string, args ...any) error {
	return c.At(key, fmt.Errorf(format, args...))
}

func item(list string, index int) string {
	return list + "[" + strconv.Itoa(index) + "]"
}

func (c *Config) checkOverrides() error {
	var problems []error
	for i, override := range c.Overrides {
		key := item("overrides", i)
		switch {
		case len(override.Paths) == 0:
			problems = append(problems, c.errorf(key, "an override needs paths"))
		case len(override.Targets) == 0 && len(override.Values) == 0 && override.Apply == "":
			problems = append(problems, c.errorf(key, "an override needs targets, values or apply"))
		}
		problems = append(problems, c.checkPatterns(key+".paths", override.Paths))
	}
	return errors.Join(problems...)
}

// Ignores reports whether a file or folder is among the paths to ignore.
func (c *Config) Ignores(path string) bool {
	return c.root.matches(c.Ignore, path)
}

// ValueSets gives the sets of values for a chart, by name, from the last override that has any for it.
func (c *Config) ValueSets(chart string) map[string]ValueSet {
	if i := c.lastOverride(chart, func(o *Override) bool { return len(o.Values) > 0 }); i >= 0 {
		return c.Overrides[i].Values
	}
	return nil
}

func (c *Config) lastOverride(path string, relevant func(*Override) bool) int {
	for i := len(c.Overrides) - 1; i >= 0; i-- {
		if relevant(&c.Overrides[i]) && c.root.matches(c.Overrides[i].Paths, path) {
			return i
		}
	}
	return -1
}

// Level gives a severity or Off for the rule, or "" if it keeps its own. Its id wins over its category, and that over "*".
func (c *Config) Level(rule string) string {
	for _, selector := range selectorsOf(rule) {
		if level, set := c.Rules[selector]; set {
			return level
		}
	}
	return ""
}

func (c *Config) checkLevels() error {
	var problems []error
	levels := []string{string(result.Error), string(result.Warning), Off}
	for _, rule := range slices.Sorted(maps.Keys(c.Rules)) {
		if level := c.Rules[rule]; !slices.Contains(levels, level) {
			problems = append(problems, c.errorf("rules."+rule, "the level of %s is %q; use error, warning or off", rule, level))
		}
	}
	return errors.Join(problems...)
}

// Switches gives a map of gates or APIs as the server's flags take it: "A=true,B=false".
func Switches(switches map[string]bool) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(switches)) {
		pairs = append(pairs, name+"="+strconv.FormatBool(switches[name]))
	}
	return strings.Join(pairs, ",")
}
