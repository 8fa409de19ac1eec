package evaluator

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

var errNoTarget = errors.New("no target: name one with -b, such as -b latest, or under targets in .crdpolicy.yaml")

// resolveTargets takes the targets from the options or, if they name none, from the settings.
func (s *session) resolveTargets() error {
	if len(s.options.Targets) > 0 {
		return s.resolve(s.options.Targets)
	}

	s.options.Targets = s.settings.Targets
	if len(s.options.Targets) == 0 && s.options.Changed {
		// A hook that was given nothing is still of use.
		s.options.Targets = []string{"latest"}
		s.notices = append(s.notices, "no target is set, so the latest release was taken; name yours in .crdpolicy.yaml")
	}
	// The specs of each override, after those of the paths that none matches. An upgrade is that of one cluster.
	groups := [][]string{s.options.Targets}
	if s.options.From == "" {
		for _, override := range s.settings.Overrides {
			groups = append(groups, override.Targets)
		}
	}
	all := slices.Concat(groups...)
	if len(all) == 0 {
		return errNoTarget
	}
	failure := s.resolve(all)
	if failure == nil && len(all) == len(s.options.Targets) {
		return nil
	}

	// Taking the groups one by one also finds the line of a mistake.
	s.pathTargets = make([][]*target.Target, len(groups))
	for i, specs := range groups {
		var err error
		if s.pathTargets[i], err = s.among(specs); err != nil && i == 0 {
			return s.settings.At("targets", err)
		} else if err != nil {
			return s.settings.At(fmt.Sprintf("overrides[%d].targets", i-1), err)
		}
	}
	return failure
}

// resolve sets the session's targets. It takes them all at once, since a gate need only exist on one of them.
func (s *session) resolve(specs []string) (err error) {
	s.targets, err = target.Resolve(specs, target.Options{
		ClientVersion: s.options.ClientVersion, FeatureGates: s.options.FeatureGates, RuntimeConfig: s.options.RuntimeConfig,
	})
	return err
}

// among gives those of the session's targets that the specs name.
func (s *session) among(specs []string) ([]*target.Target, error) {
	var names []string
	for _, spec := range specs {
		// A bundle whose name is taken goes by its path.
		if path := filepath.Clean(spec); slices.ContainsFunc(s.targets, func(t *target.Target) bool { return t.Name == path }) {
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
	return slices.DeleteFunc(slices.Clone(s.targets), func(t *target.Target) bool { return !slices.Contains(names, t.Name) }), nil
}

// targetsFor gives the targets that the settings name for a path.
func (s *session) targetsFor(path string) []*target.Target {
	return s.pathTargets[1+s.settings.TargetsOverride(path)]
}

// withTargets ends the units with an error at the first for which the settings name no target.
func (s *session) withTargets(units source.Units) source.Units {
	return func(yield func(source.Unit, error) bool) {
		for unit, err := range units {
			if err == nil && len(s.targetsFor(unit.Path)) == 0 {
				err = fmt.Errorf("%s: %w", unit.Path, errNoTarget)
			}
			if !yield(unit, err) {
				return
			}
		}
	}
}
