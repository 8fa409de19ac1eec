package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// changesShown is how many changes text lists, unless it is verbose.
const changesShown = 20

// operations is in the order of what a reviewer must look at first.
var operations = []result.Operation{result.Delete, result.Replace, result.Update, result.Create}

func byWeight(changes []result.Change) []result.Change {
	return slices.SortedStableFunc(slices.Values(changes), func(a, b result.Change) int {
		return slices.Index(operations, a.Operation) - slices.Index(operations, b.Operation)
	})
}

// inAnyCluster joins the changes of one object, whose differences need not be the same in each cluster.
func inAnyCluster(changes []result.Change) (joined []result.Change) {
	type key struct {
		operation    result.Operation
		object       result.Object
		file, origin string
	}
	for _, same := range groupBy(changes, func(c result.Change) key {
		if c.Clusters != nil {
			c.Origin = ""
		}
		return key{c.Operation, c.Object, c.File, c.Origin}
	}) {
		first := same[0]
		for _, other := range same[1:] {
			first.Clusters = slices.Concat(first.Clusters, other.Clusters)
		}
		first.Clusters = slices.Sorted(slices.Values(first.Clusters))
		joined = append(joined, first)
	}
	return joined
}

// changeCounts gives "1 to delete, 2 to update.", and "" for a report that is no diff's.
func changeCounts(changes []result.Change) string {
	if changes == nil {
		return ""
	}
	var counts []string
	for _, same := range groupBy(byWeight(inAnyCluster(changes)), func(c result.Change) result.Operation { return c.Operation }) {
		counts = append(counts, fmt.Sprintf("%d to %s", len(same), same[0].Operation))
	}
	return cmp.Or(strings.Join(counts, ", "), "No changes") + "."
}

func (t textFormat) writeChanges(p *page, changes []result.Change) {
	if len(changes) == 0 {
		return
	}
	p.line(span{bold, "Changes"})
	p.line()
	tones := map[result.Operation]style{result.Create: green, result.Update: plain, result.Replace: yellow, result.Delete: red}
	shown, rest := head(t.Verbose, byWeight(inAnyCluster(changes)), changesShown)
	for _, c := range shown {
		p.line(span{tones[c.Operation], fmt.Sprintf("  %-8s", c.Operation)},
			span{plain, joinPresent(" in ", objectName(c.Object), clusterNames(c.Clusters)) + "  "}, span{cyan, place(c.File, c.Line, 0)})
	}
	writeRest(p, "  ", rest, "changes")
	p.line()
}

// writeChanges lists the changes of each set of clusters, each with its difference folded, as far as there is room.
func (m markdownFormat) writeChanges(out *strings.Builder, changes []result.Change) {
	const mostLines, lineRoom = 200, 160
	left := len(changes)
	for _, same := range groupBy(byWeight(changes), func(c result.Change) string { return clusterNames(c.Clusters) }) {
		fmt.Fprintf(out, "\n### %s\n\n%s\n\n", inert.Markdown(joinPresent(" in ", "Changes", clusterNames(same[0].Clusters))), changeCounts(same))
		for _, c := range same {
			title := fmt.Sprintf("%s %s (%s)", c.Operation, objectName(c.Object), place(c.File, c.Line, 0))
			lines := strings.Split(strings.TrimSuffix(c.Diff, "\n"), "\n")
			if len(lines) > mostLines && !m.Verbose {
				lines = append(lines[:mostLines], fmt.Sprintf("… and %d more lines", len(lines)-mostLines))
			}
			// Every line of a diff begins with a sign or a space, which may stand before a fence.
			diff := inertLines(lines, "\n")
			fence := "```"
			for strings.Contains(diff, fence) {
				fence += "`"
			}
			entry := fmt.Sprintf("<details><summary>%s</summary>\n\n%sdiff\n%s\n%s\n\n</details>\n\n", html.EscapeString(inert.Line(title)), fence, diff, fence)
			// A name is worth more than another object's difference.
			if c.Diff == "" || !m.fits(out, len(entry)+min(left*lineRoom, commentSize/3)) {
				entry = "- " + inert.Markdown(title) + "\n\n"
			}
			if !m.fits(out, len(entry)) {
				fmt.Fprintf(out, "… and %d more changes (`--verbose` shows all).\n", left)
				return
			}
			out.WriteString(entry)
			left--
		}
	}
}
