package evaluator

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Each rule fires on its example, with all the facts that a run supplies, once in plain Rego and once with the short cuts.
func TestShortCutsChangeNothingForAnyRule(t *testing.T) {
	plain, err := engine.New(engine.Options{Portable: true})
	if err != nil {
		t.Fatal(err)
	}
	store := func(t *testing.T, text string) string {
		dir := t.TempDir()
		err := os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(text), 0o600)
		if archive := txtar.Parse([]byte(text)); len(archive.Files) > 0 {
			dir = t.TempDir()
			err = txtar.Write(archive, dir)
		} else {
			dir = filepath.Join(dir, "a.yaml")
		}
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	for _, rule := range plain.Catalog.Rules {
		if strings.HasSuffix(rule.ID, "/not-judged") {
			continue // They word a failure of Kubernetes' own libraries, which no known input brings about.
		}
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			example := rule.Example
			before, after := store(t, example.Before), store(t, example.Failing)
			c, err := Open(Options{Targets: []string{example.Target}, Paths: []string{after}})
			if err != nil {
				t.Fatal(err)
			}
			var found [2][]result.Violation
			for i, rules := range []*engine.Engine{plain, c.engine} {
				c.engine = rules
				report, err := c.Eval(t.Context(), Input{})
				if example.Before != "" && err == nil {
					report, err = c.Diff(t.Context(), before, after)
				}
				if err != nil {
					t.Fatal(err)
				}
				found[i] = report.Violations
			}
			fires := slices.ContainsFunc(found[0], func(v result.Violation) bool { return v.Rule == rule.ID })
			if diff := gocmp.Diff(found[0], found[1]); diff != "" || !fires {
				t.Error(cmp.Or(diff, "the rule does not fire"))
			}
		})
	}
}
