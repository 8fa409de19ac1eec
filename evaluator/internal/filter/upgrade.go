package filter

import (
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Upgrade is the way of a cluster from one target to others.
type Upgrade struct {
	From *target.Target
	// Goals are the targets that the user asked about, and Steps those and the releases before them, oldest first.
	Goals, Steps []*target.Target
}

// Narrow leaves in each report only what the upgrade brings to the goals. The first has the findings that are shown.
func (u *Upgrade) Narrow(reports ...*result.Report) {
	// What the start refuses is not in the cluster, whatever rule a later release refuses it under.
	absent := map[cause]bool{}
	for _, v := range reports[0].Violations {
		if v.Bundle == u.From.Name && v.Effect == result.Rejected && v.Severity == result.Error && v.Path == "apiVersion" {
			absent[cause{file: v.File, object: v.Object}] = true
		}
	}
	for _, report := range reports {
		report.Violations = slices.DeleteFunc(u.brings(report.Violations), func(v result.Violation) bool {
			return absent[cause{file: v.File, object: v.Object}]
		})
		report.Bundles = slices.DeleteFunc(report.Bundles, func(name string) bool { return !u.isGoal(name) })
		report.Unchecked = slices.DeleteFunc(report.Unchecked, func(gap result.Unchecked) bool { return !u.isGoal(gap.Bundle) })
	}
}

// cause leaves out lines, messages and apiVersions, since a chart may render an object differently for each release.
// Two rules that refuse one field are one cause.
type cause struct {
	bundle, rule, file, path string
	effect                   result.Effect
	severity                 result.Severity
	object                   result.Object
}

func causeOn(v *result.Violation, bundle string) cause {
	c := cause{bundle, v.Rule, v.File, v.Path, v.Effect, v.Severity, v.Object}
	if c.object.APIVersion = ""; v.Effect == result.Rejected {
		c.rule = ""
	}
	return c
}

// brings gives the violations on the goals that the start does not have, each with the first step that has it.
func (u *Upgrade) brings(violations []result.Violation) []result.Violation {
	counts, seen := map[cause]int{}, map[cause]int{}
	for i := range violations {
		counts[causeOn(&violations[i], violations[i].Bundle)]++
	}

	var brought []result.Violation
	for _, v := range violations {
		own := causeOn(&v, v.Bundle)
		seen[own]++
		has := func(t *target.Target) bool { return counts[causeOn(&v, t.Name)] >= seen[own] }
		if u.isGoal(v.Bundle) && !has(u.From) {
			v.FirstAffected = u.Steps[slices.IndexFunc(u.Steps, has)].Name
			brought = append(brought, v)
		}
	}
	return brought
}

func (u *Upgrade) isGoal(name string) bool {
	return slices.ContainsFunc(u.Goals, func(t *target.Target) bool { return t.Name == name })
}
