package evaluator_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func builtinRules(t *testing.T) []result.Rule {
	t.Helper()
	rules, err := evaluator.Rules()
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// Users' configurations and baselines name these ids. A new rule need not be listed until it is released.
func TestNoReleasedRuleVanishes(t *testing.T) {
	released, err := os.ReadFile("../testdata/released-rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	rules := builtinRules(t)
	for id := range strings.FieldsSeq(string(released)) {
		if !slices.ContainsFunc(rules, func(rule result.Rule) bool { return rule.ID == id }) {
			t.Errorf("%s is gone", id)
		}
	}
}

func TestExamplesFailAndAreMended(t *testing.T) {
	for _, rule := range builtinRules(t) {
		example := rule.Example
		if example.Before != "" {
			continue // diff_test.go runs these
		}
		if strings.HasSuffix(rule.ID, "/not-judged") {
			continue // they word a failure of Kubernetes' own libraries, which no known input brings about
		}
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			if example.Failing == "" {
				t.Fatal("no example")
			}
			violations := func(text string) []result.Violation {
				options := evaluator.Options{Targets: []string{example.Target}, Paths: []string{"-"}, Stdin: strings.NewReader(text)}
				if archive := txtar.Parse([]byte(text)); len(archive.Files) > 0 {
					options.Paths[0] = t.TempDir()
					if err := txtar.Write(archive, options.Paths[0]); err != nil {
						t.Fatal(err)
					}
				}
				report, err := evaluator.Eval(context.Background(), options)
				if err != nil {
					t.Fatal(err)
				}
				return report.Violations
			}
			ours := func(v result.Violation) bool { return v.Rule == rule.ID }
			if found := violations(example.Failing); !slices.ContainsFunc(found, ours) {
				t.Errorf("the failing example gives %+v", found)
			}
			for _, v := range violations(example.Mended) {
				if ours(v) || v.Severity == result.Error {
					t.Errorf("the mended example gives %s: %s", v.Rule, v.Message)
				}
			}
		})
	}
}
