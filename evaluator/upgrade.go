package evaluator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// upgrade is the way of a cluster from one target to others.
type upgrade struct {
	from *target.Target
	// goals are the targets that the user asked about, and steps those and the releases before them, oldest first.
	goals, steps []*target.Target
}

// planUpgrade adds the start of the upgrade, and the releases on its way, to the session's targets.
func (s *session) planUpgrade() (*upgrade, error) {
	start, err := target.Resolve([]string{s.options.From}, target.Options{})
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	if len(start) != 1 {
		return nil, fmt.Errorf("--from takes one target, and %s is %d", s.options.From, len(start))
	}
	byRelease := func(a, b *target.Target) int { return cmp.Compare(a.Minor, b.Minor) }
	between := releasesBetween(start[0], slices.MaxFunc(s.targets, byRelease))
	if err := s.resolve(slices.Concat([]string{s.options.From}, s.options.Targets, between)); err != nil {
		return nil, err
	}

	from := s.targets[0]
	behind := func(t *target.Target) bool { return t == from || t.Minor < from.Minor }
	goals, err := s.among(s.options.Targets)
	if err != nil {
		return nil, err
	}
	u := &upgrade{from: from, goals: slices.DeleteFunc(goals, behind), steps: slices.DeleteFunc(s.targets, behind)}
	if len(u.goals) == 0 {
		return nil, fmt.Errorf("--from %s is not an upgrade: no target is later", from.Name)
	}
	slices.SortStableFunc(u.steps, byRelease)
	s.targets = append([]*target.Target{from}, u.steps...)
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

// brings gives the violations on the goals that the start does not have, each with the first step that has it.
func (u *upgrade) brings(violations []result.Violation) []result.Violation {
	// Lines, messages and apiVersions are left out, since a chart may render an object differently for each release.
	causeOn := func(v *result.Violation, bundle string) result.Violation {
		object := v.Object
		object.APIVersion = ""
		return result.Violation{Bundle: bundle, Rule: v.Rule, Effect: v.Effect, Severity: v.Severity, File: v.File, Path: v.Path, Object: object}
	}
	counts, seen := map[result.Violation]int{}, map[result.Violation]int{}
	for i := range violations {
		counts[causeOn(&violations[i], violations[i].Bundle)]++
	}

	var brought []result.Violation
	for _, v := range violations {
		cause := causeOn(&v, v.Bundle)
		seen[cause]++
		has := func(t *target.Target) bool { return counts[causeOn(&v, t.Name)] >= seen[cause] }
		if u.isGoal(v.Bundle) && !has(u.from) {
			v.FirstAffected = u.steps[slices.IndexFunc(u.steps, has)].Name
			brought = append(brought, v)
		}
	}
	return brought
}

// narrow leaves in the report only what concerns the goals.
func (u *upgrade) narrow(report *result.Report) {
	report.Violations = u.brings(report.Violations)
	report.Bundles = slices.DeleteFunc(report.Bundles, func(name string) bool { return !u.isGoal(name) })

	before := uncheckedObjects(report.Unchecked)
	report.Unchecked = slices.DeleteFunc(report.Unchecked, func(gap result.Unchecked) bool { return !u.isGoal(gap.Bundle) })
	report.Summary.Judged = min(report.Summary.Objects, report.Summary.Judged+before-uncheckedObjects(report.Unchecked))
}

func (u *upgrade) isGoal(name string) bool {
	return slices.ContainsFunc(u.goals, func(t *target.Target) bool { return t.Name == name })
}

func uncheckedObjects(unchecked []result.Unchecked) int {
	objects := map[result.Unchecked]bool{}
	for _, gap := range unchecked {
		if gap.Object.Kind != "" {
			objects[result.Unchecked{File: gap.File, Line: gap.Line, Object: gap.Object}] = true
		}
	}
	return len(objects)
}
