package evaluator_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// The trees are seeded draws from the probes, faulty ones among them, and a fleet with charts and kustomizations.
func TestATreeComparedWithItselfHasNoChange(t *testing.T) {
	archives, _ := filepath.Glob("../testdata/conformance/*.txtar")
	var probes []txtar.File
	for _, path := range archives {
		probes = append(probes, txtar.Parse(storedBytes(t, path)).Files...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		root, drawn := t.TempDir(), random.Perm(len(probes))[:60]
		for _, side := range []string{"old", "new"} {
			fleet := os.DirFS("../testdata/fleet")
			if round > 0 {
				fleet = os.DirFS(t.TempDir())
			}
			if err := os.CopyFS(filepath.Join(root, side), fleet); err != nil {
				t.Fatal(err)
			}
			for i := 0; round > 0 && i < len(drawn); i++ {
				storeBytes(t, filepath.Join(root, side, probes[drawn[i]].Name), probes[drawn[i]].Data)
			}
		}
		options := evaluator.DiffOptions{Old: filepath.Join(root, "old"), New: filepath.Join(root, "new")}
		options.Targets, options.Apply = strings.Fields("1.11 1.21 1.34"), []string{"", "client", "server"}[round%3]
		report, err := evaluator.Diff(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Violations)+len(report.Changes) > 0 {
			t.Errorf("round %d:\n%+v\n%+v", round, report.Violations, report.Changes)
		}
	}
}
