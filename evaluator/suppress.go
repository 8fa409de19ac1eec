package evaluator

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// suppressor applies the levels of rules, exceptions, ignore comments and annotations, and keeps account of what they hide.
type suppressor struct {
	settings *config.Config
	rules    []string
	ignores  func(file string) bool

	hidden     map[result.Violation]bool
	hiddenGaps []result.Unchecked
	// used holds the indexes of the exceptions that have matched.
	used map[int]bool
	// mistakes holds a notice for each faulty ignore comment.
	mistakes map[string]bool
}

func newSuppressor(settings *config.Config, rules []string, ignores func(string) bool) *suppressor {
	return &suppressor{
		settings: settings, rules: rules, ignores: ignores,
		hidden: map[result.Violation]bool{}, used: map[int]bool{}, mistakes: map[string]bool{},
	}
}

// keep gives the violation its configured severity, and says whether it is to be shown.
func (s *suppressor) keep(v *result.Violation, finding *engine.Finding) bool {
	level := s.settings.Level(v.Rule)
	if level != "" && level != config.Off {
		v.Severity = result.Severity(level)
	}
	// A build can lead into an ignored folder, where no walk goes.
	if !s.excepted(v.Rule, v.File, v.Object) && !s.commentedOut(v, finding.At.Comments) &&
		!finding.Ignored && level != config.Off && !s.ignores(v.File) {
		return true
	}
	// What several overlays make of one line counts once, as it would be shown once.
	cause := *v
	cause.Origin, cause.Excerpt = "", ""
	s.hidden[cause] = true
	return false
}

func (s *suppressor) excepted(rule, file string, object result.Object) bool {
	matched := s.settings.Excepting(rule, file, object)
	for _, i := range matched {
		s.used[i] = true
	}
	return len(matched) > 0
}

func (s *suppressor) commentedOut(v *result.Violation, comments []string) bool {
	for _, comment := range comments {
		selectors, isIgnore := config.IgnoredBy(comment)
		if isIgnore && len(selectors) == 0 {
			s.mistakes[fmt.Sprintf("%s: a crdpolicy:ignore comment must name a rule, such as %s", v.File, v.Rule)] = true
		}
		for _, selector := range selectors {
			if config.Selects(selector, v.Rule) {
				return true
			}
			if err := config.CheckSelector(selector, s.rules); err != nil {
				s.mistakes[fmt.Sprintf("%s: a crdpolicy:ignore comment has the %v", v.File, err)] = true
			}
		}
	}
	return false
}

// finish takes the excepted objects off the list of the unchecked, without counting them as judged, and renders account.
func (s *suppressor) finish(report *result.Report) {
	report.Unchecked = slices.DeleteFunc(report.Unchecked, func(u result.Unchecked) bool {
		hide := s.excepted(config.Unchecked, u.File, u.Object) || s.ignores(u.File)
		if hide {
			s.hiddenGaps = append(s.hiddenGaps, u)
		}
		return hide
	})
	report.Summary.Unchecked = len(report.Unchecked)
	report.Summary.Suppressed = len(s.hidden) + len(s.hiddenGaps)
	report.Notices = append(report.Notices, slices.Sorted(maps.Keys(s.mistakes))...)
}

// suppressed gives what was hidden, as a report of its own.
func (s *suppressor) suppressed() *result.Report {
	return &result.Report{Violations: slices.Collect(maps.Keys(s.hidden)), Unchecked: s.hiddenGaps}
}
