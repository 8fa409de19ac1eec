package evaluator_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// A chart is the files below its folder. GROUP stands for an API group of the case's own.
func TestInstallsAndUpgradesFailAsInHelm(t *testing.T) {
	cluster := testcluster.ForTest(t, testcluster.Current, testcluster.Options{})
	file := func(name, text string) string { return "-- CHART/" + name + " --\n" + text + "\n" }
	crd := func(fields string) string { return crdOf("GROUP", "v1", "Pool", "properties: {"+fields+"}") }
	pool := func(fields string) string {
		return file("templates/pool.yaml", "{apiVersion: GROUP/v1, kind: Pool, metadata: {name: a}, "+fields+"}")
	}
	config := func(name, rest string) string {
		return file("templates/"+name+".yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"+rest)
	}
	job := func(image, annotations string) string {
		return file("templates/job.yaml", "{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {"+annotations+"}}, spec: {template: {spec: "+
			"{restartPolicy: Never, containers: [{name: a, image: "+image+"}]}}}}")
	}
	web := func(selector string) string {
		return file("values.yaml", "replicas: 1") + file("templates/web.yaml", webChart(selector)["templates/web.yaml"])
	}
	const size, colour = "size: {type: integer}", ", colour: {type: string}"
	outcomes := map[bool]int{}
	for i, c := range []struct{ name, before, after string }{
		{"a CRD under crds", "", file("crds/a.yaml", crd(size)) + pool("size: 1")},
		{"a CRD beside its resource", "", file("templates/a.yaml", crd(size)) + pool("size: 1")},
		{"an object twice", "", config("a", "") + config("b", "data: {a: b}")},
		{"an unknown field", "", config("a", "colour: red")},
		{"a null in a map", "", config("a", "data: {a: null}")},
		{"a version guard", "", config("a", "") + file("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0, kubeVersion: <1.30}")},
		{"a required value", "", config("a", `data: {a: {{ required "give a" .Values.a }}}`)},
		{"a new field under crds", file("crds/a.yaml", crd(size)) + pool("size: 1"), file("crds/a.yaml", crd(size+colour)) + pool("colour: red")},
		{"a new field that nothing uses", file("crds/a.yaml", crd(size)) + pool("size: 1"), file("crds/a.yaml", crd(size+colour)) + pool("size: 2")},
		{"another selector", web("app"), web("name")},
		{"the same selector", web("app"), web("app") + config("a", "")},
		{"a Job's image", job("a", ""), job("b", "")},
		{"a template for upgrades", config("a", ""), config("a", "{{ if .Release.IsUpgrade }}colour: red{{ end }}")},
		{"a random value", config("a", "data: {a: x{{ randAlpha 8 }}}"), config("a", "data: {a: x{{ randAlpha 8 }}}")},
		{"sealed data", config("a", "immutable: true\ndata: {a: b}"), config("a", "immutable: true\ndata: {a: c}")},
	} {
		t.Run(c.name, func(t *testing.T) {
			name := fmt.Sprint("case", i)
			chart := func(dir, files string) string {
				if !strings.Contains(files, "Chart.yaml") {
					files += file("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
				}
				return strings.NewReplacer("CHART", dir, "GROUP", name+".example.com").Replace(files)
			}
			enter(t, chart("old", c.before)+chart("new", c.after))
			install := []string{"upgrade", "--install", name, "--namespace=" + name, "--create-namespace"}
			options := evaluator.Options{Targets: []string{"1.34"}, Paths: []string{"new"}, ReleaseName: name, Namespace: name}
			var report *result.Report
			var err error
			if c.before == "" {
				report, err = evaluator.Eval(t.Context(), options)
			} else {
				cluster.Run(t, "", "helm", append(install, must(filepath.Abs("old")))...)
				report, err = evaluator.Diff(t.Context(), evaluator.DiffOptions{Options: options, Old: "old", New: "new"})
			}
			if err != nil {
				t.Fatal(err)
			}
			_, refusal := cluster.Try(t, "", "helm", append(install, must(filepath.Abs("new")))...)
			// A value that the user must give is no fault of the chart, which is then unchecked.
			if outcomes[refusal != nil]++; (refusal != nil) != (report.Summary.Errors > 0 || strings.Contains(reasonsOf(report), "give a")) {
				t.Errorf("Helm says %v, and we say %+v", refusal, report.Violations)
			}
		})
	}
	if outcomes[true] < 5 || outcomes[false] < 4 {
		t.Errorf("Helm must both fail and succeed: %v", outcomes)
	}
}
