package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// githubFormat writes the workflow commands that GitHub Actions turns into annotations.
type githubFormat struct{ Options }

func (g githubFormat) Write(w io.Writer, report *result.Report) error {
	var out strings.Builder
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	annotate := func(level, title, file string, line, column int, sentences ...string) {
		fmt.Fprintf(&out, "::%s ", level)
		if path := slashed(file); path != "" {
			fmt.Fprintf(&out, "file=%s,", property.Replace(inert.Line(path)))
			if line > 0 {
				fmt.Fprintf(&out, "line=%d,col=%d,", line, max(1, column))
			}
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property.Replace(inert.Line(title)), data.Replace(inertLines(sentences, "\n")))
	}

	for _, f := range fold(report.Violations) {
		sentences := f.sentences()
		// The log shows the message alone, and GitHub makes annotations of only the first few.
		if where := place(f.File, f.Line, f.Column); where != "" {
			sentences = append(sentences, "at "+where)
		}
		annotate(string(f.Severity), f.Rule, f.File, f.Line, f.Column, sentences...)
	}

	level := "notice"
	if g.FailOnUnchecked {
		level = "error"
	}
	for _, kind := range byKind(foldUnchecked(report.Unchecked)) {
		first := &kind[0]
		sentences := []string{kindName(kind) + " not checked on " + targetRanges(first.targets) + ": " + first.Reason}
		if first.CRDSource != "" {
			sentences = append(sentences, "To judge it, add "+first.CRDSource+" under crds in .crdpolicy.yaml, and fetch.")
		} else if first.NeedsCRD {
			sentences = append(sentences, crdAdvice)
		}
		annotate(level, uncheckedRule, first.File, first.Line, 0, sentences...)
	}

	for _, t := range tallies(report) {
		fmt.Fprintf(&out, "%s: %s\n", inert.Line(targetRanges(t.targets)), t.counts())
	}
	_, err := io.WriteString(w, out.String()+coverage(report.Summary)+"\n")
	return err
}
