package evaluator_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// diffTexts compares two texts, or two archives of files.
func diffTexts(t *testing.T, target, before, after string) []result.Violation {
	t.Helper()
	write := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		err := os.WriteFile(path, []byte(text), 0o600)
		if archive := txtar.Parse([]byte(text)); len(archive.Files) > 0 {
			path = t.TempDir()
			err = txtar.Write(archive, path)
		}
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	options := evaluator.DiffOptions{Old: write("old.yaml", before), New: write("new.yaml", after)}
	options.Targets = []string{target}
	report, err := evaluator.Diff(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report.Violations
}

func TestExamplesOfChangesFailAndAreMended(t *testing.T) {
	for _, rule := range builtinRules(t) {
		example := rule.Example
		if example.Before == "" {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			found := diffTexts(t, example.Target, example.Before, example.Failing)
			found = slices.DeleteFunc(found, func(v result.Violation) bool { return strings.HasPrefix(v.Rule, "crd/") })
			if len(found) == 0 || slices.ContainsFunc(found, func(v result.Violation) bool { return v.Rule != rule.ID }) {
				t.Errorf("the failing example gives %+v", found)
			}
			if found := diffTexts(t, example.Target, example.Before, example.Mended); len(found) > 0 {
				t.Errorf("the mended example gives %+v", found)
			}
		})
	}
}

// A witness is an object that a real server kept whole under the old CRD, and refused or pruned under the new one.
func TestRecordedChanges(t *testing.T) {
	archive, err := txtar.ParseFile("../testdata/changes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Each case has a CRD of its own, so one run takes them all: CASE/old.yaml goes to old/CASE.yaml.
	root, fails := t.TempDir(), map[string]bool{}
	for i, file := range archive.Files {
		name, side, _ := strings.Cut(strings.TrimSuffix(file.Name, ".yaml"), "/")
		archive.Files[i].Name = side + "/" + name + ".yaml"
		if strings.HasPrefix(name, "breaking-") && side != "old" {
			fails[filepath.Join(root, archive.Files[i].Name)] = false
		}
	}
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	report, err := evaluator.Diff(t.Context(), evaluator.DiffOptions{
		Options: evaluator.Options{Targets: []string{"1.34"}},
		Old:     filepath.Join(root, "old"), New: filepath.Join(root, "new"), Objects: []string{filepath.Join(root, "witness")},
	})
	if err != nil {
		t.Fatal(err)
	}

	for _, v := range report.Violations {
		if _, breaking := fails[v.File]; !breaking || v.Severity != result.Error {
			t.Errorf("%s: %s: %s", v.File, v.Rule, v.Message)
		}
		fails[v.File] = true
	}
	for file, failed := range fails {
		if !failed {
			t.Errorf("%s passes", file)
		}
	}
}
