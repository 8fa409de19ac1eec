package evaluator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/filter"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// planUpgrade adds the start of the upgrade, and the releases on its way, to the targets.
func (c *Checker) planUpgrade() (*filter.Upgrade, error) {
	start, err := target.Resolve([]string{c.options.From}, target.Options{})
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	if len(start) != 1 {
		return nil, fmt.Errorf("--from takes one target, and %s is %d", c.options.From, len(start))
	}
	byRelease := func(a, b *target.Target) int { return cmp.Compare(a.Minor, b.Minor) }
	between := releasesBetween(start[0], slices.MaxFunc(c.targets, byRelease))
	if err := c.resolve(slices.Concat([]string{c.options.From}, c.options.Targets, between)); err != nil {
		return nil, err
	}

	from := c.targets[0]
	behind := func(t *target.Target) bool { return t == from || t.Minor < from.Minor }
	goals, err := c.among(c.options.Targets)
	if err != nil {
		return nil, err
	}
	u := &filter.Upgrade{From: from, Goals: slices.DeleteFunc(goals, behind), Steps: slices.DeleteFunc(c.targets, behind)}
	if len(u.Goals) == 0 {
		return nil, fmt.Errorf("--from %s is not an upgrade: no target is later", from.Name)
	}
	slices.SortStableFunc(u.Steps, byRelease)
	c.targets = append([]*target.Target{from}, u.Steps...)
	return u, nil
}

func releasesBetween(from, to *target.Target) []string {
	if strings.HasPrefix(from.Name, "openshift-") && strings.HasPrefix(to.Name, "openshift-") && from.Minor < to.Minor {
		return []string{from.Name + ".." + to.Name}
	}
	var names []string
	for minor := from.Minor + 1; minor < to.Minor; minor++ {
		names = append(names, fmt.Sprintf("k8s-1.%d", minor))
	}
	return names
}
