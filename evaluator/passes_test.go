package evaluator_test

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func gadgetCRD(sizeType string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: ` + sizeType + `}}}}
`
}

func gadget(name, size string) string {
	return "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: " + name + "}\nsize: " + size + "\n"
}

// outline gives "FILE EFFECT PATH" for each violation, and "FILE unchecked" for each unchecked object.
func outline(report *result.Report) []string {
	lines := []string{}
	for _, v := range report.Violations {
		lines = append(lines, fmt.Sprintf("%s %s %s", filepath.Base(v.File), v.Effect, v.Path))
	}
	for _, u := range report.Unchecked {
		lines = append(lines, filepath.Base(u.File)+" unchecked")
	}
	return lines
}

func TestResourcesMeetTheirCRDs(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"in any order":        {"-- in/a.yaml --\n" + gadget("a", "big") + "-- in/z.yaml --\n" + gadgetCRD("integer"), []string{"a.yaml rejected size"}},
		"none":                {"-- in/a.yaml --\n" + gadget("a", "1"), []string{"a.yaml unchecked"}},
		"metadata needs none": {"-- in/a.yaml --\n" + gadget("A_", "1"), []string{"a.yaml rejected metadata.name", "a.yaml unchecked"}},
		"a refused one": {
			"-- in/a.yaml --\n" + gadget("a", "big") + "-- in/z.yaml --\n" + strings.Replace(gadgetCRD("integer"), "Namespaced", "Local", 1),
			[]string{"z.yaml rejected spec.scope", "a.yaml unchecked"},
		},
		"a supplied one wins": {
			"-- in/a.yaml --\n" + gadgetCRD("integer") + "---\n" + gadget("a", "1") + "-- crds/z.yaml --\n" + gadgetCRD("string"),
			[]string{"a.yaml rejected size"},
		},
		"a tie needs every edition to refuse": {
			"-- in/a.yaml --\n" + gadget("a", "1") + "-- in/b.yaml --\n" + gadget("b", "true") +
				"-- in/x/crd.yaml --\n" + gadgetCRD("integer") + "-- in/y/crd.yaml --\n" + gadgetCRD("string"),
			[]string{"b.yaml rejected size", "a.yaml unchecked"},
		},
		"a placeholder excuses only its own field": {
			"-- in/a.yaml --\napiVersion: v1\nkind: Service\nmetadata: {name: Web}\nspec:\n  ports:\n  - port: ${PORT}\n",
			[]string{"a.yaml rejected metadata.name", "a.yaml unchecked"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			if err := txtar.Write(txtar.Parse([]byte(c.files+"-- crds/README --\n")), root); err != nil {
				t.Fatal(err)
			}
			options := evaluator.Options{Targets: []string{"1.34"}, Paths: []string{filepath.Join(root, "in")}}
			if strings.Contains(c.files, "-- crds/") {
				options.CRDs = []string{filepath.Join(root, "crds")}
			}
			report, err := evaluator.Eval(context.Background(), options)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, outline(report)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// More resources than are held in memory come before their CRD, on standard input.
func TestALongStreamGivesTheSameReportOnAnyNumberOfCores(t *testing.T) {
	var stream strings.Builder
	for n := range 2600 {
		size := "1"
		if n%100 == 0 {
			size = "big"
		}
		stream.WriteString(gadget(fmt.Sprint("g", n), size) + "---\n")
	}
	stream.WriteString(gadgetCRD("integer"))

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports []*result.Report
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		report, err := evaluator.Eval(context.Background(), evaluator.Options{
			Targets: []string{"1.34"}, Paths: []string{"-"}, Stdin: strings.NewReader(stream.String()),
		})
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, report)
	}
	if diff := cmp.Diff(reports[0], reports[1]); diff != "" {
		t.Error(diff)
	}
	if got, want := reports[0].Summary, (result.Summary{Files: 1, Objects: 2601, Judged: 2601, Errors: 26}); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if last := reports[0].Violations[25]; last.Line != 2500*5+4 || last.Object.Name != "g2500" {
		t.Errorf("the last violation is %+v", last)
	}
}

func TestNamesakesGrowWithTheirNumber(t *testing.T) {
	const count = 100
	var stream strings.Builder
	for n := range count {
		fmt.Fprintf(&stream, "---\n{apiVersion: g%d.example.com/v1, kind: Gadget, metadata: {name: a}}\n", n)
		fmt.Fprintf(&stream, "---\n{apiVersion: example.com/v%d, kind: Gadget, metadata: {name: a}}\n", n)
	}
	report, err := evaluator.Eval(t.Context(), evaluator.Options{Targets: []string{"1.34"}, Paths: []string{"-"}, Stdin: strings.NewReader(stream.String())})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Summary.Warnings; got < count-1 || got > 8*count {
		t.Errorf("%d warnings for %d versions of one object", got, count)
	}
}
