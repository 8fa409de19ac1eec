package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"
)

// Cluster holds the settings of one cluster of a GitOps tree.
type Cluster struct {
	// Path is the folder or chart that the cluster is bootstrapped from, where that is not found by itself.
	Path string `yaml:"path"`
	// Values are the files that such a chart is installed with.
	Values  []string `yaml:"values"`
	Targets []string `yaml:"targets"`
	// Environment is Helmfile's.
	Environment string `yaml:"environment"`
}

// Admission states what the cluster has, and the tree lacks.
type Admission struct {
	PodSecurity PodSecurity `yaml:"podSecurity"`
}

// PodSecurity is the configuration of the admission plugin of that name.
type PodSecurity struct {
	// Enforce and Warn are the levels of a Namespace without a label, as "baseline" or "restricted:v1.30".
	Enforce              string   `yaml:"enforce"`
	Warn                 string   `yaml:"warn"`
	ExemptNamespaces     []string `yaml:"exemptNamespaces"`
	ExemptRuntimeClasses []string `yaml:"exemptRuntimeClasses"`
}

// TargetGroup is a list of targets, and the key that has it.
type TargetGroup struct {
	Key     string
	Targets []string
}

// TargetGroups gives the targets of each override, and then those of each cluster.
func (c *Config) TargetGroups() []TargetGroup {
	var groups []TargetGroup
	for i, override := range c.Overrides {
		groups = append(groups, TargetGroup{item("overrides", i) + ".targets", override.Targets})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Clusters)) {
		groups = append(groups, TargetGroup{"clusters." + name + ".targets", c.Clusters[name].Targets})
	}
	return groups
}

// TargetGroupOf gives the index among TargetGroups that holds for a path in a cluster, or -1. The cluster's own wins.
func (c *Config) TargetGroupOf(path, cluster string) int {
	if len(c.Clusters[cluster].Targets) > 0 {
		return len(c.Overrides) + slices.Index(slices.Sorted(maps.Keys(c.Clusters)), cluster)
	}
	return c.lastOverride(path, func(o *Override) bool { return len(o.Targets) > 0 })
}

// Method gives the way to apply that is stated for a path, or "".
func (c *Config) Method(path string) string {
	if i := c.lastOverride(path, func(o *Override) bool { return o.Apply != "" }); i >= 0 {
		return c.Overrides[i].Apply
	}
	return c.Apply
}

// CheckMethod refuses all but the two ways to apply, and "".
func CheckMethod(method string) error {
	if method != "" && method != "client" && method != "server" {
		return fmt.Errorf("apply is client or server, not %q", method)
	}
	return nil
}

var podSecurityLevel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((privileged|baseline|restricted)(:(latest|v1\.\d+))?)?$`)
})

func (c *Config) checkChoices() error {
	var problems []error
	check := func(key string, err error) {
		if err != nil {
			problems = append(problems, c.At(key, err))
		}
	}
	check("apply", CheckMethod(c.Apply))
	for i, override := range c.Overrides {
		check(item("overrides", i)+".apply", CheckMethod(override.Apply))
	}
	if timeout, err := time.ParseDuration(cmp.Or(c.BuildTimeout, "1s")); err != nil || timeout <= 0 {
		check("buildTimeout", fmt.Errorf("buildTimeout is a duration such as 90s or 5m, not %q", c.BuildTimeout))
	}
	for _, level := range [][2]string{{"enforce", c.Admission.PodSecurity.Enforce}, {"warn", c.Admission.PodSecurity.Warn}} {
		if !podSecurityLevel().MatchString(level[1]) {
			check("admission.podSecurity."+level[0], fmt.Errorf("a level is privileged, baseline or restricted, perhaps with a version as in baseline:v1.30, not %q", level[1]))
		}
	}
	return errors.Join(problems...)
}
