package report

import (
	"cmp"
	"io"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// gitlabIssue is an entry of a Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// gitlabFormat writes GitLab's Code Quality report.
type gitlabFormat struct{ Options }

func (g gitlabFormat) Write(w io.Writer, report *result.Report) error {
	issues, prints := []gitlabIssue{}, fingerprints{}
	add := func(v *result.Violation, severity string, sentences ...string) {
		issue := gitlabIssue{
			Description: inertLines(sentences, "; "),
			CheckName:   v.Rule,
			Fingerprint: prints.next(v.Rule, v.File, v.Object, v.Path),
			Severity:    severity,
		}
		// GitLab wants a path and a line even where there is no file.
		issue.Location.Path, issue.Location.Lines.Begin = cmp.Or(slashed(v.File), "-"), max(1, v.Line)
		issues = append(issues, issue)
	}

	for _, f := range fold(report.Violations) {
		severity := "minor"
		if f.Severity == result.Error {
			severity = "critical"
		}
		add(&f.Violation, severity, f.sentences()...)
	}
	severity := "info"
	if g.FailOnUnchecked {
		severity = "major"
	}
	for _, u := range foldUnchecked(report.Unchecked) {
		add(&result.Violation{Rule: uncheckedRule, File: u.File, Line: u.Line, Object: u.Object}, severity, u.sentence())
	}
	return writeJSON(w, issues)
}
