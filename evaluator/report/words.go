package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// uncheckedRule stands where a format needs a rule id for an object that was not judged.
const uncheckedRule = "unchecked"

const crdAdvice = "To judge custom resources, put their CRDs among the inputs or pass --crds PATH."

const crdSourceAdvice = "Or add these to .crdpolicy.yaml, each with the tag that your cluster runs, and run crdpolicy fetch:"

// crdSettings gives the lines of settings that would supply the missing CRDs of well-known projects.
func crdSettings(gaps []result.Unchecked) (lines []string) {
	for _, gap := range gaps {
		if line := "  - " + gap.CRDSource; gap.CRDSource != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if slices.Sort(lines); lines == nil {
		return nil
	}
	return append([]string{"crds:"}, lines...)
}

// outcome gives "rejected on k8s-1.22..k8s-1.25".
func (f *finding) outcome() string {
	effect := string(f.Effect)
	if f.Effect == result.Client {
		effect = "client fails"
	}
	return effect + " on " + targetRanges(f.targets)
}

// subject gives "Deployment shop/web, spec.replicas (overlays/prod)". It is empty for a file that does not parse.
func (f *finding) subject() string {
	subject := joinPresent(", ", objectName(f.Object), f.Path)
	if len(f.origins) > 0 {
		subject = joinPresent(" ", subject, "("+strings.Join(f.origins, "; ")+")")
	}
	return joinPresent(" in ", subject, clusterNames(f.Clusters))
}

// clusterNames gives "cluster a" or "clusters a and b".
func clusterNames(clusters []string) string {
	switch len(clusters) {
	case 0:
		return ""
	case 1:
		return "cluster " + clusters[0]
	}
	return "clusters " + series(clusters)
}

// sentences tells the whole finding, for the formats that have one field for it.
func (f *finding) sentences() []string {
	sentences := []string{f.Message, joinPresent(": ", f.subject(), f.outcome())}
	if f.FirstAffected != "" {
		sentences = append(sentences, "first affected: "+f.FirstAffected)
	}
	if f.Fix != "" {
		sentences = append(sentences, "fix: "+f.Fix)
	}
	return sentences
}

func (g *gap) sentence() string {
	return joinPresent(" ", objectName(g.Object), "not checked on "+targetRanges(g.targets)+": "+g.Reason)
}

// kindName names a group that byKind made.
func kindName(group []gap) string {
	object := group[0].Object
	if object.Kind == "" {
		return cmp.Or(fileName(group[0].File), object.APIVersion)
	}
	return fmt.Sprintf("%d × %s (%s)", len(group), object.Kind, object.APIVersion)
}

func objectName(object result.Object) string {
	return joinPresent(" ", object.Kind, joinPresent("/", object.Namespace, object.Name))
}

func fileName(file string) string {
	if file == "-" {
		return "<stdin>"
	}
	return file
}

// place gives as much of file:line:column as is known.
func place(file string, line, column int) string {
	switch {
	case file == "" || line == 0:
		return fileName(file)
	case column == 0:
		return fmt.Sprintf("%s:%d", fileName(file), line)
	}
	return fmt.Sprintf("%s:%d:%d", fileName(file), line, column)
}

// slashed gives a file as forges want it, without "./" or backslashes, or "" where there is no file.
func slashed(file string) string {
	if file == "" || file == "-" {
		return ""
	}
	return path.Clean(filepath.ToSlash(file))
}

// tally is the count of findings that some targets have in common.
type tally struct {
	targets          []string
	errors, warnings int
}

func tallies(report *result.Report) []tally {
	counts := map[string][2]int{}
	for i := range report.Violations {
		count := counts[report.Violations[i].Bundle]
		if report.Violations[i].Severity == result.Error {
			count[0]++
		} else {
			count[1]++
		}
		counts[report.Violations[i].Bundle] = count
	}
	var all []tally
	for _, targets := range groupBy(report.Bundles, func(target string) [2]int { return counts[target] }) {
		all = append(all, tally{targets, counts[targets[0]][0], counts[targets[0]][1]})
	}
	return all
}

func (t tally) counts() string {
	return cmp.Or(joinPresent(", ", some(t.errors, "error"), some(t.warnings, "warning")), "no violations")
}

// coverage says how much the run looked at, and what it left out.
func coverage(summary result.Summary) string {
	judged := "Judged " + counted(summary.Objects, "object")
	if summary.Judged < summary.Objects {
		judged = fmt.Sprintf("Judged %d of %s", summary.Judged, counted(summary.Objects, "object"))
	}
	parts := []string{joinPresent(" in ", judged, some(summary.Files, "file"))}
	if summary.Suppressed > 0 {
		parts = append(parts, counted(summary.Suppressed, "finding")+" suppressed")
	}
	if summary.PassedOver > 0 {
		parts = append(parts, strconv.Itoa(summary.PassedOver)+" passed over")
	}
	return strings.Join(parts, "; ") + "."
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// some is counted, but says nothing of none.
func some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return counted(n, noun)
}

// series gives "a, b and c".
func series(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// inertLines joins lines so that only the separator can break them.
func inertLines(lines []string, separator string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = inert.Line(line)
	}
	return strings.Join(safe, separator)
}
