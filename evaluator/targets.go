package evaluator

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

var errNoTarget = errors.New("no target: name one with -b, such as -b latest, or under targets in .crdpolicy.yaml")

// resolveTargets takes the targets from the options or, if they name none, from the settings.
func (c *Checker) resolveTargets() error {
	if len(c.options.Targets) > 0 {
		return c.resolve(c.options.Targets)
	}

	c.options.Targets = c.settings.Targets
	if len(c.options.Targets) == 0 && c.options.Changed {
		// A hook that was given nothing is still of use.
		c.options.Targets = []string{"latest"}
		c.notices = append(c.notices, "no target is set, so the latest release was taken; name yours in .crdpolicy.yaml")
	}
	// An upgrade is that of one cluster.
	groups := []config.TargetGroup{{Key: "targets", Targets: c.options.Targets}}
	if c.options.From == "" {
		groups = append(groups, c.settings.TargetGroups()...)
	}
	var all []string
	for _, group := range groups {
		all = append(all, group.Targets...)
	}
	if len(all) == 0 {
		return errNoTarget
	}
	failure := c.resolve(all)
	if failure == nil && len(all) == len(c.options.Targets) {
		return nil
	}

	// Taking the groups one by one also finds the line of a mistake.
	c.groupTargets = make([][]*target.Target, len(groups))
	for i, group := range groups {
		var err error
		if c.groupTargets[i], err = c.among(group.Targets); err != nil {
			return c.settings.At(group.Key, err)
		}
	}
	return failure
}

// resolve sets the targets. It takes them all at once, since a gate need only exist on one of them.
func (c *Checker) resolve(specs []string) (err error) {
	c.targets, err = target.Resolve(specs, target.Options{
		ClientVersion: c.options.ClientVersion, FeatureGates: c.options.FeatureGates, RuntimeConfig: c.options.RuntimeConfig,
	})
	return err
}

// among gives those of the targets that the specs name.
func (c *Checker) among(specs []string) ([]*target.Target, error) {
	var names []string
	for _, spec := range specs {
		// A bundle whose name is taken goes by its path.
		if path := filepath.Clean(spec); slices.ContainsFunc(c.targets, func(t *target.Target) bool { return t.Name == path }) {
			names = append(names, path)
			continue
		}
		named, err := target.Resolve([]string{spec}, target.Options{})
		if err != nil {
			return nil, err
		}
		for _, t := range named {
			names = append(names, t.Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(c.targets), func(t *target.Target) bool { return !slices.Contains(names, t.Name) }), nil
}

// targetsFor gives the targets that the settings name for a build, and none for a cluster that was not asked for.
func (c *Checker) targetsFor(build *render.Build) ([]*target.Target, error) {
	switch {
	case len(c.options.Clusters) > 0 && !slices.Contains(c.options.Clusters, build.Cluster):
		return nil, nil
	case c.groupTargets == nil:
		return c.targets, nil
	}
	targets := c.groupTargets[1+c.settings.TargetGroupOf(build.Path, build.Cluster)]
	switch {
	case len(targets) > 0:
		return targets, nil
	case build.Cluster == "" && len(c.settings.Clusters) > 0:
		// What no cluster is known to receive may be meant for any.
		return c.targets, nil
	}
	return nil, fmt.Errorf("%s: %w", build.Path, errNoTarget)
}
