// Package filter takes out of verdicts what a team has accepted, and what an upgrade does not bring.
package filter

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Filter applies the levels of rules, exceptions, ignore comments and annotations. It is for one run.
type Filter struct {
	settings *config.Config
	rules    []string
	ignores  func(file string) bool
	// PathOf gives the path of a file that a report names by its revision. It may be nil.
	PathOf func(name string) string

	// used holds the indexes of the exceptions that have matched.
	used map[int]bool
	// mistakes holds a notice for each faulty ignore comment.
	mistakes map[string]bool
}

// New takes the ids of the run's rules, and the test for a file that the settings ignore.
func New(settings *config.Config, rules []string, ignores func(string) bool) *Filter {
	return &Filter{settings: settings, rules: rules, ignores: ignores, used: map[int]bool{}, mistakes: map[string]bool{}}
}

// Apply gives findings their configured severities, and moves aside those that are not to be shown.
func (f *Filter) Apply(o *request.Outcome) {
	o.Unchecked = slices.DeleteFunc(o.Unchecked, func(gap result.Unchecked) bool {
		isAccepted := f.excepts(config.Unchecked, gap.File, gap.Object, "")
		if isAccepted {
			o.Accepted = append(o.Accepted, gap)
		}
		return isAccepted
	})
	for i := range o.Verdicts {
		v := &o.Verdicts[i]
		v.UncheckedSuppressed = v.Unchecked != "" && f.excepts(config.Unchecked, v.Object.File, v.Object.Identity(), "")
		shown := v.Findings[:0]
		for _, finding := range v.Findings {
			if f.shows(&finding) {
				shown = append(shown, finding)
			} else {
				v.Suppressed = append(v.Suppressed, finding)
			}
		}
		v.Findings = shown
	}
}

func (f *Filter) shows(finding *request.Finding) bool {
	level := f.settings.Level(finding.Rule)
	if level != "" && level != config.Off {
		finding.Severity = result.Severity(level)
	}
	return !f.excepts(finding.Rule, finding.File, finding.Object, finding.Path) && !f.isCommentedOut(finding) && !finding.Ignored && level != config.Off
}

// excepts heeds ignored paths too, since a build can lead into one, where no walk goes.
func (f *Filter) excepts(rule, file string, object result.Object, field string) bool {
	if f.PathOf != nil {
		file = f.PathOf(file)
	}
	matched := f.settings.Excepting(rule, file, object, field)
	for _, i := range matched {
		f.used[i] = true
	}
	return len(matched) > 0 || f.ignores(file)
}

func (f *Filter) isCommentedOut(finding *request.Finding) bool {
	for _, comment := range finding.Comments {
		selectors, isIgnore := config.IgnoredBy(comment)
		if isIgnore && len(selectors) == 0 {
			f.mistakes[fmt.Sprintf("%s: a crdpolicy:ignore comment must name a rule, such as %s", finding.File, finding.Rule)] = true
		}
		for _, selector := range selectors {
			if config.Selects(selector, finding.Rule) {
				return true
			}
			if err := config.CheckSelector(selector, f.rules); err != nil {
				f.mistakes[fmt.Sprintf("%s: a crdpolicy:ignore comment has the %v", finding.File, err)] = true
			}
		}
	}
	return false
}

// Mistakes gives a notice for each faulty ignore comment.
func (f *Filter) Mistakes() []string {
	return slices.Sorted(maps.Keys(f.mistakes))
}

// Unused gives a notice for each exception that matched nothing in a run on the paths.
func (f *Filter) Unused(paths []string) []string {
	return f.settings.Unused(f.used, paths)
}
