package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// grid is a matrix in words, for text and markdown to lay out.
type grid struct {
	// cells has the heading as its first row.
	cells     [][]span
	summaries []rowSummary
	common    []string
}

type rowSummary struct {
	name, verdict string
	limits        []limitLine
}

type limitLine struct{ headline, message string }

func newGrid(matrix *result.Matrix, verbose bool) *grid {
	rows := slices.Clone(matrix.Rows)
	if len(rows) > 1 {
		rows = append(rows, matrix.Whole)
		rows[len(rows)-1].Name = "all together"
	}
	g := &grid{cells: [][]span{{{}, {bold, "judged"}}}}
	columns := foldColumns(matrix.Targets, rows)
	for _, c := range columns {
		g.cells[0] = append(g.cells[0], span{bold, releaseRange(matrix.Targets[c.first].Bundle, matrix.Targets[c.last].Bundle, "-")})
	}
	for i, row := range rows {
		line := []span{{plain, fileName(row.Name)}, {plain, fmt.Sprintf("%d of %d", row.Judged, row.Objects)}}
		for _, c := range columns {
			line = append(line, supportSpans[row.Support[c.first]])
		}
		g.cells = append(g.cells, line)
		// The grid says all there is to say of a row that is clean throughout.
		if i == len(rows)-1 || slices.Contains(row.Support, result.Refused) || slices.Contains(row.Support, result.Installs) {
			g.summaries = append(g.summaries, summarise(row, verbose))
		}
	}
	referToTwins(g.summaries)
	for i, fault := range matrix.Common {
		if i == commonShown && !verbose {
			g.common = append(g.common, fmt.Sprintf("and %d more (--verbose shows all)", len(matrix.Common)-i))
			break
		}
		g.common = append(g.common, fmt.Sprintf("%s: %s [%s]", place(fault.File, fault.Line, 0), fault.Message, fault.Rule))
	}
	return g
}

// referToTwins prints a set of limits once, since all overlays of one base have the same.
// The last summary is the answer, and stays whole.
func referToTwins(summaries []rowSummary) {
	for i := 1; i < len(summaries)-1; i++ {
		summary := &summaries[i]
		twin := slices.IndexFunc(summaries[:i], func(earlier rowSummary) bool { return slices.Equal(earlier.limits, summary.limits) })
		if twin >= 0 && len(summary.limits) > 0 {
			summary.verdict += ", for the same reasons as " + summaries[twin].name
			summary.limits = nil
		}
	}
}

type column struct{ first, last int }

// foldColumns joins consecutive releases on which every row agrees.
func foldColumns(targets []result.TargetCounts, rows []result.Row) []column {
	var columns []column
	for i, t := range targets {
		differs := func(row result.Row) bool { return row.Support[i] != row.Support[i-1] }
		if i > 0 && len(consecutive([]string{targets[i-1].Bundle, t.Bundle})) == 1 && !slices.ContainsFunc(rows, differs) {
			columns[len(columns)-1].last = i
		} else {
			columns = append(columns, column{i, i})
		}
	}
	return columns
}

func summarise(row result.Row, verbose bool) rowSummary {
	installs, clean := rangeList(row.Installs), rangeList(row.Clean)
	summary := rowSummary{name: fileName(row.Name), verdict: "installs on " + installs}
	if clean != installs {
		summary.verdict += "; clean on " + clean
	}
	if len(row.Installs) == 0 && slices.Contains(row.Support, result.Unknown) {
		summary.verdict = "not known to install on any release"
	}
	if row.HasCommon {
		summary.verdict += ", apart from the faults of every release"
	}
	add := func(lead string, limits []result.Limit) {
		for i, limit := range limits {
			more := ""
			if !verbose && len(limits) > 1 {
				more = fmt.Sprintf(" and %d more", len(limits)-1)
			}
			if verbose || i == 0 {
				headline := fmt.Sprintf("%s (%s, %s)%s", lead, limit.Subject, place(limit.File, limit.Line, 0), more)
				summary.limits = append(summary.limits, limitLine{headline, limit.Message})
			}
		}
	}
	for _, r := range row.Installs {
		add("needs "+release(r.From), r.Before)
		add("ends after "+release(r.To), r.After)
	}
	for _, r := range row.Clean {
		if !slices.ContainsFunc(row.Installs, func(other result.Range) bool { return other.From == r.From }) {
			add("loses a field before "+release(r.From), r.Before)
		}
		if !slices.ContainsFunc(row.Installs, func(other result.Range) bool { return other.To == r.To }) {
			add("loses a field after "+release(r.To), r.After)
		}
	}
	if len(row.Blocking) > 0 {
		add("comes nearest on "+release(row.Blocking[0].Bundle), row.Blocking)
	}
	return summary
}

func rangeList(ranges []result.Range) string {
	if len(ranges) == 0 {
		return "no release"
	}
	var parts []string
	for _, r := range ranges {
		parts = append(parts, releaseRange(r.From, r.To, " to "))
	}
	return series(parts)
}

func releaseRange(from, to, dash string) string {
	if from == to {
		return release(from)
	}
	return release(from) + dash + release(to)
}

func release(target string) string { return strings.TrimPrefix(target, "k8s-") }
