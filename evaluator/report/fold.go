package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// finding is one cause with all the targets and origins that share it. Its own Bundle and Origin are empty.
type finding struct {
	result.Violation
	targets, origins []string
}

// alone gives a violation as a finding of its own.
func alone(v *result.Violation) finding {
	f := finding{Violation: *v, targets: []string{v.Bundle}}
	if v.Origin != "" {
		f.origins = []string{v.Origin}
	}
	f.Bundle, f.Origin = "", ""
	return f
}

// fold joins the violations of a settled report, in which those of one rule and place are neighbours.
func fold(violations []result.Violation) []finding {
	findings := make([]finding, 0, len(violations))
	for len(violations) > 0 {
		first, n := &violations[0], 1
		for n < len(violations) && violations[n].File == first.File && violations[n].Line == first.Line &&
			violations[n].Column == first.Column && violations[n].Rule == first.Rule {
			n++
		}
		if n == 1 {
			findings = append(findings, alone(first))
		} else {
			findings = append(findings, foldNeighbours(violations[:n])...)
		}
		violations = violations[n:]
	}
	return findings
}

// foldNeighbours joins violations that differ only in their target, and then those that differ only in their origin.
func foldNeighbours(violations []result.Violation) []finding {
	var byTarget []finding
	for _, same := range groupBy(violations, withoutTarget) {
		joined := finding{Violation: same[0]}
		var messages, fixes []string
		for i := range same {
			joined.targets = appendNew(joined.targets, same[i].Bundle)
			messages, fixes = appendNew(messages, same[i].Message), appendNew(fixes, same[i].Fix)
		}
		joined.Bundle, joined.Message, joined.Fix = "", mergeTitles(messages), mergeTitles(fixes)
		byTarget = append(byTarget, joined)
	}

	var findings []finding
	for _, same := range groupBy(byTarget, withoutOrigin) {
		joined := same[0]
		for i := range same {
			if same[i].Origin != "" {
				joined.origins = append(joined.origins, same[i].Origin)
			}
		}
		joined.Origin = ""
		findings = append(findings, joined)
	}
	return findings
}

// likeness is what two violations of one rule and place must share to be one finding.
type likeness struct {
	object                                result.Object
	effect                                result.Effect
	severity                              result.Severity
	path, message, fix, first, where, how string
}

func likenessOf(v *result.Violation) likeness {
	return likeness{v.Object, v.Effect, v.Severity, v.Path, v.Message, v.Fix, v.FirstAffected, strings.Join(v.Clusters, ","), v.Origin}
}

func withoutTarget(v result.Violation) likeness {
	v.Message, v.Fix = untitled(v.Message), untitled(v.Fix)
	return likenessOf(&v)
}

func withoutOrigin(f finding) likeness {
	f.Origin = targetRanges(f.targets)
	return likenessOf(&f.Violation)
}

// gap is one thing that could not be judged, with all the targets on which that was so. Its own Bundle is empty.
type gap struct {
	result.Unchecked
	targets []string
}

func foldUnchecked(unchecked []result.Unchecked) []gap {
	var gaps []gap
	for _, same := range groupBy(unchecked, func(u result.Unchecked) likeness {
		return likeness{object: u.Object, message: untitled(u.Reason), where: place(u.File, u.Line, 0)}
	}) {
		joined := gap{Unchecked: same[0]}
		var reasons []string
		for i := range same {
			joined.targets, reasons = appendNew(joined.targets, same[i].Bundle), appendNew(reasons, same[i].Reason)
		}
		joined.Bundle, joined.Reason = "", mergeTitles(reasons)
		gaps = append(gaps, joined)
	}
	return gaps
}

// byKind groups the gaps of one kind and reason, the largest group first. What has no kind stands alone.
func byKind(gaps []gap) [][]gap {
	groups := groupBy(gaps, func(g gap) [4]string {
		return [4]string{g.Object.APIVersion, cmp.Or(g.Object.Kind, g.File), g.Reason, targetRanges(g.targets)}
	})
	slices.SortStableFunc(groups, func(a, b []gap) int { return len(b) - len(a) })
	return groups
}

// byRelease groups the findings of an upgrade by the first release affected. Any other run gives one group.
func byRelease(findings []finding) [][]finding {
	if len(findings) > 0 && findings[0].FirstAffected == "" {
		return [][]finding{findings}
	}
	groups := groupBy(findings, func(f finding) string { return f.FirstAffected })
	slices.SortFunc(groups, func(a, b []finding) int { return compareReleases(a[0].FirstAffected, b[0].FirstAffected) })
	return groups
}

// groupBy gathers items of equal key, and keeps the order in which keys and items first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, known := index[k]
		if !known {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// fingerprints gives each finding of a report an identity of its own, which outlives moved lines,
// reworded messages and a change of targets. It counts the findings that are otherwise alike.
type fingerprints map[string]int

func (seen fingerprints) next(rule, file string, object result.Object, path string) string {
	identity := fmt.Sprintf("%q", []string{rule, slashed(file), object.Kind, object.Namespace, object.Name, path})
	seen[identity]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s%d", identity, seen[identity]))
	return hex.EncodeToString(sum[:16])
}
