package matrix

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Matrix gives the result. report is that of the run that was observed.
func (t *Tally) Matrix(report *result.Report) *result.Matrix {
	m := &result.Matrix{
		SchemaVersion: result.SchemaVersion,
		Targets:       counts(report),
		Whole:         t.row("", t.whole),
		Rows:          []result.Row{},
		Common:        t.commonFaults(),
		Notices:       report.Notices,
	}
	for _, name := range slices.Sorted(maps.Keys(t.rows)) {
		m.Rows = append(m.Rows, t.row(name, t.rows[name]))
	}
	return m
}

func counts(report *result.Report) []result.TargetCounts {
	all := make([]result.TargetCounts, len(report.Bundles))
	byName := map[string]*result.TargetCounts{}
	for i, name := range report.Bundles {
		all[i].Bundle, byName[name] = name, &all[i]
	}
	for _, violation := range report.Violations {
		if violation.Severity == result.Error {
			byName[violation.Bundle].Errors++
		} else {
			byName[violation.Bundle].Warnings++
		}
	}
	for _, unchecked := range report.Unchecked {
		byName[unchecked.Bundle].Unchecked++
	}
	return all
}

// commonFaults gives each common fault once, in the words of the last target that has it.
func (t *Tally) commonFaults() []result.Violation {
	var limits []result.Limit
	listed := map[cause]bool{}
	for column := range slices.Backward(t.targets) {
		for _, name := range slices.Sorted(maps.Keys(t.rows)) {
			for _, o := range t.rows[name][column].errors {
				if !listed[o.cause] && t.common(o) {
					listed[o.cause], limits = true, append(limits, o.Limit)
				}
			}
		}
	}
	common := []result.Violation{}
	for _, limit := range inOrder(limits) {
		common = append(common, limit.Violation)
	}
	return common
}

func (t *Tally) row(name string, cells []cell) result.Row {
	// By column, what keeps the row from installing, and what keeps it from being clean.
	refusals, flaws := make([][]result.Limit, len(cells)), make([][]result.Limit, len(cells))
	row := result.Row{Name: name}
	for column, c := range cells {
		for _, o := range c.errors {
			if t.common(o) {
				row.HasCommon = true
				continue
			}
			flaws[column] = append(flaws[column], o.Limit)
			if !o.silent {
				refusals[column] = append(refusals[column], o.Limit)
			}
		}
		support := result.Clean
		switch {
		case !c.ran:
			support = result.Skipped
		case refusals[column] != nil:
			support = result.Refused
		case c.judged == 0 && !row.HasCommon:
			support = result.Unknown
		case flaws[column] != nil:
			support = result.Installs
		}
		row.Support = append(row.Support, support)
		if c.ran && c.judged >= row.Judged {
			row.Objects, row.Judged = c.objects, c.judged
		}
	}
	row.Installs, row.Clean = t.ranges(cells, refusals), t.ranges(cells, flaws)
	row.Blocking = []result.Limit{}
	for _, limits := range refusals {
		if len(row.Installs) == 0 && limits != nil && (len(row.Blocking) == 0 || len(limits) <= len(row.Blocking)) {
			row.Blocking = limits
		}
	}
	row.Blocking = inOrder(row.Blocking)
	return row
}

// ranges gives the runs of columns that have no obstacle. A run ends, too, where the targets skip a release.
func (t *Tally) ranges(cells []cell, obstacles [][]result.Limit) []result.Range {
	free := func(column int) bool {
		return cells[column].judged+len(cells[column].errors) > 0 && obstacles[column] == nil
	}
	beside := func(column int) []result.Limit {
		if column < 0 || column == len(cells) {
			return []result.Limit{}
		}
		return inOrder(obstacles[column])
	}
	ranges := []result.Range{}
	for first := 0; first < len(cells); first++ {
		if !free(first) {
			continue
		}
		last := first
		for last+1 < len(cells) && free(last+1) && t.follows(last+1) {
			last++
		}
		ranges = append(ranges, result.Range{
			From: t.targets[first].Name, To: t.targets[last].Name, Before: beside(first - 1), After: beside(last + 1),
		})
		first = last
	}
	return ranges
}

func (t *Tally) follows(column int) bool {
	earlier, later := t.targets[column-1], t.targets[column]
	return earlier.Distribution == later.Distribution && later.Minor == earlier.Minor+1
}

func inOrder(limits []result.Limit) []result.Limit {
	sorted := append([]result.Limit{}, limits...)
	compare := func(a, b result.Limit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(sorted, func(a, b result.Limit) int {
		return cmp.Or(compare(a, b), cmp.Compare(a.Object.Name, b.Object.Name), cmp.Compare(a.Origin, b.Origin))
	})
	return slices.CompactFunc(sorted, func(a, b result.Limit) bool { return compare(a, b) == 0 })
}
