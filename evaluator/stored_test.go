package evaluator_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// lacks names what a stored JSON value has, and today's has not. Today's may have more keys.
func lacks(path string, stored, today any) (missing []string) {
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for key, value := range stored {
			missing = append(missing, lacks(path+"."+key, value, fields[key])...)
		}
	case []any:
		items, _ := today.([]any)
		if len(items) != len(stored) {
			return []string{fmt.Sprintf("%s was %v, and is %v", path, stored, today)}
		}
		for i, item := range stored {
			missing = append(missing, lacks(fmt.Sprint(path, "[", i, "]"), item, items[i])...)
		}
	default:
		if stored != today {
			missing = []string{fmt.Sprintf("%s was %v, and is %v", path, stored, today)}
		}
	}
	return missing
}

// Commit 1318b03 made the baseline, the bundle and both reports from these settings. None of them is ever made anew.
func TestWhatAReleaseStoredGivesTheSameResults(t *testing.T) {
	t.Chdir("../testdata/stored/project")
	for file, targets := range map[string][]string{"report.json": nil, "report-on-bundle.json": {"bundle.tar.gz"}} {
		var text bytes.Buffer
		found := eval(t, evaluator.Options{ConfigFile: ".crdpolicy.yaml", Targets: targets})
		if err := must(report.New("json", report.Options{})).Write(&text, found); err != nil {
			t.Fatal(err)
		}
		var stored, today any
		var typed result.Report
		old := storedBytes(t, file)
		if json.Unmarshal(old, &stored) != nil || json.Unmarshal(text.Bytes(), &today) != nil || json.Unmarshal(old, &typed) != nil {
			t.Fatal(file, "does not open")
		}
		for _, difference := range lacks(file, stored, today) {
			t.Error(difference)
		}
		if len(typed.Violations) < 2 || typed.Summary.Suppressed < 2 {
			t.Errorf("%s opens as %+v", file, typed)
		}
	}
}
