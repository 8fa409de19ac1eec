package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// How much text shows before it sums up, unless it is verbose.
const (
	floodShown      = 3  // findings of one rule in one object
	floodLinesShown = 8  // line numbers of the rest
	reasonsShown    = 10 // reasons why something was not checked
	kindsShown      = 8  // kinds for one such reason
	sourcesShown    = 3  // templates and other files for one such reason
)

// textFormat is for people. It leaves the notices to the caller, since they are not results.
type textFormat struct{ Options }

func (t textFormat) Write(w io.Writer, report *result.Report) error {
	p := &page{out: bufio.NewWriterSize(w, 64<<10), color: t.Color, width: t.Width}
	findings := fold(report.Violations)
	for _, release := range byRelease(findings) {
		if first := release[0].FirstAffected; first != "" {
			p.line(span{bold, "== Starting with " + first + " =="})
			p.line()
		}
		for _, file := range groupBy(release, func(f finding) string { return f.File }) {
			t.writeFile(p, file)
		}
	}
	t.writeUnchecked(p, report)
	t.writePassedOver(p, report.PassedOver)
	t.writeChanges(p, report.Changes)
	writeSummary(p, report, findings)
	return p.out.Flush()
}

func (t textFormat) writeFile(p *page, findings []finding) {
	p.line(span{bold, cmp.Or(fileName(findings[0].File), "In the cluster")})
	p.line()

	var hidden map[int]bool
	var rest map[int][]int
	if !t.Verbose && len(findings) > floodShown {
		hidden, rest = floods(findings)
	}
	for i := range findings {
		if hidden[i] {
			continue
		}
		writeFinding(p, &findings[i])
		if lines := rest[i]; len(lines) > 0 {
			p.paragraph(span{plain, "    "}, span{bold, floodNote(findings[i].Rule, lines)})
		}
		p.line()
	}
}

// floods picks the findings to hide because one rule fires again and again in one object.
// It gives their lines under the index of the last one that is shown.
func floods(findings []finding) (hidden map[int]bool, rest map[int][]int) {
	type flood struct {
		object        result.Object
		rule, outcome string
		severity      result.Severity
	}
	members := map[flood][]int{}
	for i := range findings {
		f := &findings[i]
		key := flood{f.Object, f.Rule, f.outcome(), f.Severity}
		members[key] = append(members[key], i)
	}

	hidden, rest = map[int]bool{}, map[int][]int{}
	for _, indexes := range members {
		if len(indexes) <= floodShown+1 { // a note on one more is no shorter than the finding
			continue
		}
		last := indexes[floodShown-1]
		for _, i := range indexes[floodShown:] {
			hidden[i], rest[last] = true, append(rest[last], findings[i].Line)
		}
	}
	return hidden, rest
}

func floodNote(rule string, lines []int) string {
	note := fmt.Sprintf("… and %d more of %s in this object", len(lines), rule)
	if lines = slices.Compact(lines); len(lines) > 1 {
		var numbers []string
		for _, line := range lines[:min(len(lines), floodLinesShown)] {
			numbers = append(numbers, strconv.Itoa(line))
		}
		if len(lines) > floodLinesShown {
			numbers = append(numbers, "…")
		}
		note += ", on lines " + strings.Join(numbers, ", ")
	}
	return note + " (--verbose shows all)"
}

func writeFinding(p *page, f *finding) {
	tone, margin := severityStyle(f.Severity), span{plain, "    "}
	where := place(f.File, f.Line, f.Column)
	if where != "" {
		where += ": "
	}
	p.line(span{plain, "  "}, span{cyan, where}, span{tone, string(f.Severity) + ": " + f.outcome()}, span{faint, " [" + f.Rule + "]"})
	p.paragraph(margin, span{faint, f.subject()})
	p.paragraph(margin, span{plain, f.Message})

	if strings.TrimSpace(f.Excerpt) != "" {
		number := strconv.Itoa(f.Line)
		shown, carets := excerpt(f.Excerpt, f.Column)
		p.line(margin, span{faint, number + " | "}, span{plain, shown})
		if carets != "" {
			p.line(margin, span{faint, strings.Repeat(" ", len(number)) + " | "}, span{tone, carets})
		}
	}

	fix := f.Fix
	if f.Fixable {
		fix = joinPresent(" ", fix, "[*]")
	}
	p.paragraph(span{green, "    fix: "}, span{plain, fix})
}

func (t textFormat) writeUnchecked(p *page, report *result.Report) {
	gaps := foldUnchecked(report.Unchecked)
	if len(gaps) == 0 {
		return
	}
	p.line(span{bold, "Unchecked"})
	p.line()

	reasons, moreReasons := head(t.Verbose, byReason(gaps, report.Bundles), reasonsShown)
	for _, same := range reasons {
		p.paragraph(span{plain, "  "}, span{plain, reasonOn(&same[0][0], report.Bundles)})
		most, noun := kindsShown, "kinds"
		if same[0][0].Object.Kind == "" {
			most, noun = sourcesShown, "files"
		}
		kinds, more := head(t.Verbose, same, most)
		for _, kind := range kinds {
			t.writeKind(p, kind)
		}
		writeRest(p, "    ", more, noun)
	}
	writeRest(p, "  ", moreReasons, "reasons")
	if slices.ContainsFunc(gaps, func(g gap) bool { return g.NeedsCRD }) {
		p.paragraph(span{plain, "  "}, span{green, crdAdvice})
	}
	for i, line := range crdSettings(report.Unchecked) {
		if i == 0 {
			p.paragraph(span{plain, "  "}, span{green, crdSourceAdvice})
		}
		p.line(span{plain, "    " + line})
	}
	p.line()
}

func (t textFormat) writePassedOver(p *page, passed []result.PassedOver) {
	if !t.Verbose || len(passed) == 0 {
		return
	}
	p.line(span{bold, "Passed over"})
	p.line()
	for _, same := range groupBy(passed, func(one result.PassedOver) string { return one.Reason }) {
		p.paragraph(span{plain, "  "}, span{plain, same[0].Reason})
		for _, one := range same {
			p.line(span{plain, "    "}, span{cyan, place(one.File, one.Line, 0)})
		}
	}
	p.line()
}

// byReason groups the groups of byKind, and puts the reason with the most gaps first.
func byReason(gaps []gap, all []string) [][][]gap {
	counts := map[string]int{}
	for i := range gaps {
		counts[reasonOn(&gaps[i], all)]++
	}
	reason := func(kind []gap) string { return reasonOn(&kind[0], all) }
	reasons := groupBy(byKind(gaps), reason)
	slices.SortStableFunc(reasons, func(a, b [][]gap) int { return counts[reason(b[0])] - counts[reason(a[0])] })
	return reasons
}

// head gives the items to show, and counts the rest. A note on one more would be no shorter than the item.
func head[T any](verbose bool, items []T, most int) (shown []T, rest int) {
	if verbose || len(items) <= most+1 {
		return items, 0
	}
	return items[:most], len(items) - most
}

func writeRest(p *page, margin string, rest int, noun string) {
	if rest > 0 {
		p.line(span{faint, fmt.Sprintf("%s… and %d more %s (--verbose shows all)", margin, rest, noun)})
	}
}

// reasonOn names the targets too, where the reason does not hold on all of them and does not name them itself.
func reasonOn(g *gap, all []string) string {
	if len(g.targets) == len(all) || untitled(g.Reason) != g.Reason {
		return g.Reason
	}
	return g.Reason + " (on " + targetRanges(g.targets) + ")"
}

func (t textFormat) writeKind(p *page, kind []gap) {
	first := place(kind[0].File, kind[0].Line, 0)
	switch {
	case kind[0].Object.Kind == "":
		p.line(span{plain, "    "}, span{cyan, cmp.Or(first, kindName(kind))})
	case t.Verbose:
		p.line(span{plain, "    " + kindName(kind)})
		for i := range kind {
			p.line(span{plain, "      " + objectName(kind[i].Object) + "  "}, span{cyan, place(kind[i].File, kind[i].Line, 0)})
		}
	case len(kind) > 1 && first != "":
		p.line(span{plain, "    " + kindName(kind) + "  "}, span{cyan, first}, span{faint, ", …"})
	default:
		p.line(span{plain, "    " + kindName(kind) + "  "}, span{cyan, first})
	}
}

func writeSummary(p *page, report *result.Report, findings []finding) {
	for _, t := range tallies(report) {
		tone := green
		switch {
		case t.errors > 0:
			tone = red
		case t.warnings > 0:
			tone = yellow
		}
		p.line(span{bold, targetRanges(t.targets) + ": "}, span{tone, t.counts()})
	}
	p.paragraph(span{}, span{plain, joinPresent(" ", changeCounts(report.Changes), coverage(report.Summary))})

	mendable := 0
	for i := range findings {
		if findings[i].Fixable {
			mendable++
		}
	}
	if mendable > 0 {
		target := "TARGET"
		if len(report.Bundles) == 1 {
			target = report.Bundles[0]
		}
		p.paragraph(span{green, "[*] "}, span{plain, fmt.Sprintf("crdpolicy fix -b %s can mend %s.", target, counted(mendable, "finding"))})
	}
}

func severityStyle(severity result.Severity) style {
	if severity == result.Error {
		return red
	}
	return yellow
}
