package report_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func violation(target, message string) result.Violation {
	return result.Violation{
		Bundle: target, Rule: "field/unknown", Effect: result.Dropped, Severity: result.Error, Message: message,
		File: "a.yaml", Line: 3, Column: 3, Path: "spec.x", Object: result.Object{Kind: "Pod", Name: "web"},
	}
}

func reportOf(violations ...result.Violation) *result.Report {
	r := &result.Report{Violations: violations}
	for _, v := range violations {
		if len(r.Bundles) == 0 || r.Bundles[len(r.Bundles)-1] != v.Bundle {
			r.Bundles = append(r.Bundles, v.Bundle)
		}
	}
	return r
}

func TestTextFoldsTargetsIntoRanges(t *testing.T) {
	var violations []result.Violation
	for _, minor := range []int{9, 10, 11, 14} {
		violations = append(violations, violation(fmt.Sprintf("k8s-1.%d", minor), fmt.Sprintf("Kubernetes 1.%d lacks it; Kubernetes 1.14 too", minor)))
	}
	violations = append(violations,
		violation("openshift-3.11", "OpenShift 3.11 lacks it; Kubernetes 1.14 too"),
		violation("k8s-1.20", "Kubernetes 1.20 has it behind a gate"))
	got := write(t, "text", report.Options{}, reportOf(violations...))
	expect(t, got,
		"dropped on k8s-1.9..k8s-1.11, k8s-1.14, openshift-3.11 [", "Kubernetes 1.9 to 1.11, 1.14 and OpenShift 3.11 lacks it; Kubernetes 1.14 too",
		"dropped on k8s-1.20 [", "behind a gate")
	if n := strings.Count(got, "a.yaml:3:3"); n != 2 {
		t.Errorf("%d findings, want 2:\n%s", n, got)
	}
}

func TestTextFoldsOrigins(t *testing.T) {
	a, b := violation("k8s-1.34", "m"), violation("k8s-1.34", "m")
	a.Origin, b.Origin = "values dev", "values prod"
	expect(t, write(t, "text", report.Options{}, reportOf(a, b)), "Pod web, spec.x (values dev; values prod)")
}

func TestTextFoldsAFloodWithinOneObject(t *testing.T) {
	var violations []result.Violation
	for line := 1; line <= 7; line++ {
		v := violation("k8s-1.34", "m")
		v.Line = line
		violations = append(violations, v)
	}
	violations[6].Object.Name = "other"

	got := write(t, "text", report.Options{}, reportOf(violations...))
	expect(t, got, "a.yaml:3:", "… and 3 more of field/unknown in this object, on lines 4, 5, 6", "a.yaml:7:", "7 errors")
	if strings.Contains(got, "a.yaml:4:") {
		t.Errorf("the flood is shown:\n%s", got)
	}
	expect(t, write(t, "text", report.Options{Verbose: true}, reportOf(violations...)), "a.yaml:4:", "a.yaml:5:", "a.yaml:6:")
}

func TestTextFoldsUncheckedKinds(t *testing.T) {
	r := &result.Report{Bundles: []string{"k8s-1.34"}, Summary: result.Summary{Objects: 377, Judged: 30}}
	for i := range 347 {
		r.Unchecked = append(r.Unchecked, result.Unchecked{
			Bundle: "k8s-1.34", File: "a.yaml", Line: i + 1, Reason: "no CRD", NeedsCRD: true,
			Object: result.Object{APIVersion: "example.com/v1", Kind: fmt.Sprint("Kind", min(i, 19)), Name: fmt.Sprint("n", i)},
		})
	}
	expect(t, write(t, "text", report.Options{}, r), "328 × Kind19 (example.com/v1)", "and 12 more kinds", "--crds", "Judged 30 of 377 objects")
	expect(t, write(t, "text", report.Options{Verbose: true}, r), "Kind19 n346  a.yaml:347", "Kind18 n18")
}

func TestManyFilesForOneReasonHideNoOtherReason(t *testing.T) {
	r := &result.Report{Bundles: []string{"k8s-1.34"}}
	r.Unchecked = []result.Unchecked{{Bundle: "k8s-1.34", File: "Chart.yaml", Reason: "a dependency is missing"}}
	for i := range 40 {
		r.Unchecked = append(r.Unchecked, result.Unchecked{Bundle: "k8s-1.34", File: fmt.Sprint("template", i), Reason: "rendered nothing"})
	}
	expect(t, write(t, "text", report.Options{}, r), "rendered nothing", "template1", "and 37 more files", "a dependency is missing", "Chart.yaml")
}

func TestUpgradeIsGroupedByRelease(t *testing.T) {
	late, early := violation("k8s-1.12", "late"), violation("k8s-1.12", "early")
	late.FirstAffected, early.FirstAffected, early.File = "k8s-1.10", "k8s-1.9", "b.yaml"
	for _, format := range []string{"text", "markdown"} {
		expect(t, write(t, format, report.Options{}, reportOf(late, early)), "Starting with k8s-1.9", "early", "Starting with k8s-1.10", "late")
	}
}

func TestCaretsStandUnderTheKey(t *testing.T) {
	for _, c := range []struct {
		line          string
		column        int
		shown, carets string
	}{
		{"  name: x", 3, "  name: x", "  ^^^^"},
		{`{"a b":1}`, 2, `{"a b":1}`, ` ^^^^^`},
		{"{名: 1, b: 2}", 8, "{名: 1, b: 2}", "        ^"},
		{"\t\"k\": \x1b", 2, `  "k": \x1b`, "  ^^^"},
		{"a", 5, "a", " ^"},
		{
			strings.Repeat("x", 5000) + ",key: " + strings.Repeat("y", 5000), 5002,
			"…" + strings.Repeat("x", 47) + ",key: " + strings.Repeat("y", 59) + "…", strings.Repeat(" ", 49) + "^^^",
		},
	} {
		v := violation("k8s-1.34", "m")
		v.Excerpt, v.Column = c.line, c.column
		expect(t, write(t, "text", report.Options{}, reportOf(v)), "3 | "+c.shown+"\n      | "+c.carets+"\n")
	}
}

func TestColorAddsNothingButColor(t *testing.T) {
	plain, colored := write(t, "text", report.Options{}, sample()), write(t, "text", report.Options{Color: true}, sample())
	if colored == plain || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, "") != plain {
		t.Errorf("got\n%s", colored)
	}
}

func TestTextWrapsToTheWidth(t *testing.T) {
	got := write(t, "text", report.Options{Width: 70}, reportOf(violation("k8s-1.34", strings.Repeat("word ", 40))))
	for line := range strings.SplitSeq(got, "\n") {
		if utf8.RuneCountInString(line) > 70 {
			t.Errorf("too wide: %q", line)
		}
	}
	if strings.Count(got, "word") != 40 {
		t.Errorf("words were lost:\n%s", got)
	}
}
