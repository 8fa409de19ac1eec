package report_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// sample has one of each thing that a format must show.
func sample() *result.Report {
	r := &result.Report{
		Bundles: []string{"k8s-1.24", "k8s-1.25", "k8s-1.26"},
		Notices: []string{".crdpolicy.yaml:7: this exception matches nothing in this run (vendored)"},
		Rules:   sampleRules(),
		Summary: result.Summary{Files: 3, Objects: 5, Judged: 3, Suppressed: 2, PassedOver: 1},
	}
	job := result.Violation{
		File: "./jobs/report.yaml", Line: 1, Column: 1, Path: "apiVersion", Excerpt: "apiVersion: batch/v1beta1", Fixable: true,
		Object: result.Object{APIVersion: "batch/v1beta1", Kind: "CronJob", Namespace: "shop", Name: "report"}, Fix: "use batch/v1",
	}
	for i, target := range r.Bundles {
		v := job
		v.Bundle, v.Rule, v.Effect, v.Severity = target, "api/removed", result.Rejected, result.Error
		v.Message = fmt.Sprintf("Kubernetes 1.%d does not serve batch/v1beta1 CronJob: removed in 1.25", 24+i)
		if i == 0 {
			v.Rule, v.Effect, v.Severity, v.Message = "api/deprecated", result.Deprecated, result.Warning, "deprecated since 1.21"
		}
		r.Violations = append(r.Violations, v)
		for line, name := range []string{"a", "b"} {
			r.Unchecked = append(r.Unchecked, result.Unchecked{
				Bundle: target, File: "widgets.yaml", Line: 1 + 5*line, Reason: "no CRD for this kind among the inputs", NeedsCRD: true,
				Object: result.Object{APIVersion: "example.com/v1", Kind: "Widget", Name: name},
			})
		}
	}
	r.Violations = append(r.Violations, result.Violation{
		Bundle: "k8s-1.24", Rule: "manifest/syntax", Effect: result.Rejected, Severity: result.Error,
		Message: "found a tab", File: "-", Line: 12, Excerpt: "\tname: x",
	})
	r.Unchecked = append(r.Unchecked, result.Unchecked{Bundle: "k8s-1.26", File: "charts/web", Reason: "a dependency is missing"})
	r.Settle()
	return r
}

func sampleRules() []result.Rule {
	return []result.Rule{{
		ID: "api/removed", Title: "The API was removed", Description: "The server answers 404.\n\nMove to its replacement.\n",
		Example: result.Example{Target: "k8s-1.25", Failing: "apiVersion: batch/v1beta1\n", Mended: "apiVersion: batch/v1\n"},
	}}
}

func write(t *testing.T, name string, options report.Options, r *result.Report) string {
	t.Helper()
	format, err := report.New(name, options)
	if err != nil {
		t.Fatal(err)
	}
	r.Settle()
	var out strings.Builder
	if err := format.Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormatsMatchTheirSamples(t *testing.T) {
	for _, name := range report.Names() {
		got := write(t, name, report.Options{Version: "v1.0.0"}, sample())
		file := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestUnknownFormat(t *testing.T) {
	if _, err := report.New("sarrif", report.Options{}); err == nil || !strings.Contains(err.Error(), "did you mean sarif?") {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedWriteIsAnError(t *testing.T) {
	for _, name := range report.Names() {
		format, err := report.New(name, report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := format.Write(fullDisk{}, sample()); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestMarkdownCutsWarningsBeforeErrors(t *testing.T) {
	r := &result.Report{Bundles: []string{"k8s-1.34"}}
	for line := 1; line <= 150; line++ {
		r.Violations = append(r.Violations, result.Violation{Bundle: "k8s-1.34", Severity: result.Warning, File: "a.yaml", Line: line})
	}
	r.Violations[149].Severity = result.Error
	expect(t, write(t, "markdown", report.Options{}, r), "| a.yaml:150 |", "… and 50 more")
	if got := write(t, "markdown", report.Options{Verbose: true}, r); strings.Count(got, "a.yaml") != 150 {
		t.Errorf("verbose left rows out:\n%s", got)
	}
}

func BenchmarkFormats(b *testing.B) {
	r := &result.Report{Bundles: []string{"k8s-1.25"}}
	for i := range 20_000 {
		v := sample().Violations[2]
		v.File = fmt.Sprint("manifests/", i, ".yaml")
		r.Violations = append(r.Violations, v)
	}
	for _, name := range report.Names() {
		format, _ := report.New(name, report.Options{})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := format.Write(io.Discard, r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// expect checks that the parts appear, in order.
func expect(t *testing.T, got string, parts ...string) {
	t.Helper()
	rest := got
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, got)
		}
	}
}
