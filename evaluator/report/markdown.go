package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// rowsShown keeps a table to what a comment on a pull request has room for, unless the format is verbose.
const rowsShown = 100

// commentSize leaves room for headings within the 65,536 characters that GitHub takes in a comment.
const commentSize = 60_000

func (m markdownFormat) fits(out *strings.Builder, more int) bool {
	return m.Verbose || out.Len()+more <= commentSize
}

// markdownFormat writes tables for a job summary or a comment.
type markdownFormat struct{ Options }

func (m markdownFormat) Write(w io.Writer, report *result.Report) error {
	var out strings.Builder
	out.WriteString("## crdpolicy\n\n")
	if report.Changes != nil && report.Summary.Errors > 0 {
		out.WriteString("**This change does not deploy safely.**\n\n")
	} else if report.Changes != nil {
		out.WriteString("**Nothing that was judged stops this change.**\n\n")
	}
	for _, t := range tallies(report) {
		fmt.Fprintf(&out, "- **%s**: %s\n", inert.Markdown(targetRanges(t.targets)), t.counts())
	}
	fmt.Fprintf(&out, "\n%s\n", joinPresent(" ", changeCounts(report.Changes), coverage(report.Summary)))

	for _, findings := range byRelease(fold(report.Violations)) {
		title := "Violations"
		if first := findings[0].FirstAffected; first != "" {
			title = "Starting with " + first
		}
		// Errors come first, so that a cut table loses warnings.
		slices.SortStableFunc(findings, func(a, b finding) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
		rows := make([][]string, len(findings))
		for i := range findings {
			f := &findings[i]
			rows[i] = []string{string(f.Severity) + ": " + f.outcome(), place(f.File, f.Line, f.Column), f.subject(), f.Message, f.Fix, f.Rule}
		}
		m.table(&out, title, []string{"Outcome", "Place", "Object", "Message", "Fix", "Rule"}, rows)
	}

	var rows [][]string
	for _, kind := range byKind(foldUnchecked(report.Unchecked)) {
		rows = append(rows, []string{kindName(kind), place(kind[0].File, kind[0].Line, 0), reasonOn(&kind[0], report.Bundles)})
	}
	m.table(&out, "Unchecked", []string{"What", "First at", "Reason"}, rows)
	if slices.ContainsFunc(report.Unchecked, func(u result.Unchecked) bool { return u.NeedsCRD }) {
		fmt.Fprintf(&out, "\n%s\n", crdAdvice)
	}
	if lines := crdSettings(report.Unchecked); lines != nil {
		fmt.Fprintf(&out, "%s\n\n```yaml\n%s\n```\n", crdSourceAdvice, inertLines(lines, "\n"))
	}

	m.writeChanges(&out, report.Changes)

	for _, notice := range report.Notices {
		fmt.Fprintf(&out, "\nNote: %s\n", inert.Markdown(notice))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (m markdownFormat) table(out *strings.Builder, title string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n### %s\n\n| %s |\n|%s\n", inert.Markdown(title), strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)))
	for i, row := range rows {
		if i == rowsShown && !m.Verbose || !m.fits(out, 2*len(strings.Join(row, " | "))+commentSize/4) {
			fmt.Fprintf(out, "\n… and %d more (`--verbose` shows all).\n", len(rows)-i)
			return
		}
		for _, cell := range row {
			fmt.Fprintf(out, "| %s ", inert.Markdown(cell))
		}
		out.WriteString("|\n")
	}
}
