package report_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// officialSchema compiles OASIS's schema. go-sarif holds it in a private constant,
// and its own validation would see only the keys that its types have.
func officialSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(source), "`")
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", parseJSON(t, text[:strings.LastIndex(text, "`")])); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func parseJSON(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestSARIFFitsTheOfficialSchema(t *testing.T) {
	schema := officialSchema(t)
	live, absolute := violation("k8s-1.34", "m"), violation("k8s-1.34", "m")
	live.File, live.Line, absolute.File = "", 0, filepath.Join(t.TempDir(), "a b#1.yaml")
	for name, r := range map[string]*result.Report{
		"sample": sample(), "hostile": hostile(), "clean": {}, "places": reportOf(live, absolute),
	} {
		for _, strict := range []bool{false, true} {
			got := write(t, "sarif", report.Options{FailOnUnchecked: strict}, r)
			if err := schema.Validate(parseJSON(t, got)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if schema.Validate(parseJSON(t, strings.Replace(got, `"results"`, `"result"`, 1))) == nil {
				t.Error("the schema takes a wrong key")
			}
		}
	}
}

func sarifFingerprints(t *testing.T, r *result.Report) (prints []string) {
	t.Helper()
	log, err := sarif.FromString(write(t, "sarif", report.Options{}, r))
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range log.Runs[0].Results {
		prints = append(prints, found.PartialFingerprints["crdpolicy/v1"])
	}
	return prints
}

func gitlabFingerprints(t *testing.T, r *result.Report) (prints []string) {
	t.Helper()
	var issues []struct{ Fingerprint string }
	if err := json.Unmarshal([]byte(write(t, "gitlab", report.Options{}, r)), &issues); err != nil {
		t.Fatal(err)
	}
	for _, issue := range issues {
		prints = append(prints, issue.Fingerprint)
	}
	return prints
}

func TestFingerprintsAreDistinctAndOutliveEdits(t *testing.T) {
	first, twin := violation("k8s-1.33", "old words"), violation("k8s-1.33", "old words")
	twin.Line = 20
	moved, movedTwin := violation("k8s-1.34", "new words"), violation("k8s-1.34", "new words")
	moved.Line, moved.File, movedTwin.Line, movedTwin.File = 9, "./a.yaml", 30, "./a.yaml"
	for _, fingerprints := range []func(*testing.T, *result.Report) []string{sarifFingerprints, gitlabFingerprints} {
		before, after := fingerprints(t, reportOf(first, twin)), fingerprints(t, reportOf(moved, movedTwin))
		if len(before) != 2 || before[0] == before[1] || !slices.Equal(before, after) {
			t.Errorf("before %v, after %v", before, after)
		}
	}
}

func TestAnotherParserReadsTheJUnit(t *testing.T) {
	for _, c := range []struct {
		options                 report.Options
		passed, failed, skipped int
	}{
		{report.Options{}, 2, 1, 2},
		{report.Options{FailOnWarning: true}, 1, 2, 2},
		{report.Options{FailOnUnchecked: true}, 2, 3, 0},
	} {
		suites, err := junit.Ingest([]byte(write(t, "junit", c.options, sample())))
		if err != nil || len(suites) != 3 {
			t.Fatalf("%d suites, %v", len(suites), err)
		}
		if got := suites[0].Totals; suites[0].Name != "k8s-1.24" || got.Passed != c.passed || got.Failed != c.failed || got.Skipped != c.skipped {
			t.Errorf("%+v: %s has %+v", c.options, suites[0].Name, got)
		}
	}
}
