package discover

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

func TestNamedFilesAreJudgedAsTheyStand(t *testing.T) {
	enterTree(t, `
-- patches/values.txt --
replicas: ${COUNT:=2}
-- patches/a.yaml --
`+configMap("a"))

	s := open(t, Options{Paths: []string{".", "./patches/values.txt", "patches/a.yaml", "./patches/a.yaml"}})
	expect(t, describe(t, s.Builds(), "replicas"),
		"./patches/values.txt:1  ",
		`  replicas = "${COUNT:=2}", line 1 ""`,
		"patches/a.yaml:1 ConfigMap a")
}

func TestANamedKustomizationIsAnObjectOnlyIfItIsFluxs(t *testing.T) {
	enterTree(t, `
-- app/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
commonAnnotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
resources: [a.yaml]
-- app/a.yaml --
`+configMap("a")+`
-- flux/kustomization.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app}
`)

	for path, want := range map[string]string{"app/kustomization.yaml": "ConfigMap", "flux/kustomization.yaml": "Kustomization"} {
		var kinds []string
		for _, d := range load(t, open(t, Options{Paths: []string{path}}).Builds()).Documents {
			kinds = append(kinds, d.Text("kind"))
		}
		expect(t, kinds, want)
	}
}

func TestOpenRefuses(t *testing.T) {
	enterTree(t, "-- bad.yaml --\na: [\n")
	for want, options := range map[string]Options{
		"nowhere: ":         {Paths: []string{"nowhere"}},
		"standard input":    {Paths: []string{"-"}},
		"read chart values": {Paths: []string{"."}, Values: []string{"nowhere.yaml"}},
		"bad.yaml: ":        {Paths: []string{"."}, Values: []string{"bad.yaml"}},
		"--set: ":           {Paths: []string{"."}, Set: []string{"a"}},
	} {
		if _, err := Open(t.Context(), onDisk(options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, onDisk(Options{Paths: []string{"."}})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestIgnoring(t *testing.T) {
	enterTree(t, "-- .git/HEAD --\n-- .gitignore --\nbuild\nskip.yaml\n")
	for _, name := range []string{"build/a", "app/a", "app/skip", "app/old/a"} {
		writeFile(t, name+".yaml", configMap("a"))
	}
	s := open(t, Options{
		Paths:  []string{"build", "app"},
		Ignore: func(path string, dir bool) bool { return dir && filepath.Base(path) == "old" },
	})
	expect(t, describe(t, s.Builds()), "build/a.yaml:1 ConfigMap a", "app/a.yaml:1 ConfigMap a", "passed over 1")
}

func TestLinksAreFollowedOnce(t *testing.T) {
	enterTree(t, "-- tree/real/a.yaml --\n"+configMap("a")+"-- shared/b.yaml --\n"+configMap("b")+"-- c.yaml --\n"+configMap("c"))
	for name, target := range map[string]string{
		"alias": "real", "a.yaml": "real/a.yaml", "shared": "../shared", "up": "..", "real/loop": "..",
		"self.yaml": "self.yaml", "broken.yaml": "nowhere",
	} {
		if err := os.Symlink(target, filepath.Join("tree", name)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, describe(t, open(t, Options{Paths: []string{"tree"}}).Builds()),
		"tree/real/a.yaml:1 ConfigMap a", "tree/shared/b.yaml:1 ConfigMap b",
		"tree/broken.yaml:0 unchecked: it is a link that leads nowhere", "tree/self.yaml:0 unchecked: it is a link that leads nowhere")
}

func TestLongStreamsAreCutAndSpooled(t *testing.T) {
	const count = 1200
	var stream strings.Builder
	for i := range count {
		fmt.Fprintf(&stream, "---\n%sdata: {a: %s}\n", configMap(fmt.Sprint("n", i)), strings.Repeat("x", 8000))
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stream.String())
	must(t, err)
	s := open(t, Options{Paths: []string{"-"}, Stdin: strings.NewReader(wide)})
	if stream.Len() <= spool.InMemory {
		t.Fatalf("%d bytes all fit in memory", stream.Len())
	}
	if units := len(s.plain[0].sections); units < stream.Len()/(2*sectionSize) {
		t.Errorf("only %d units", units)
	}

	for range 2 {
		documents := load(t, s.Builds()).Documents
		if len(documents) != count {
			t.Fatalf("got %d documents", len(documents))
		}
		for i, d := range documents {
			if name := d.Text("metadata", "name"); name != fmt.Sprint("n", i) || d.Line != 6*i+2 {
				t.Fatalf("document %d is %s at line %d", i, name, d.Line)
			}
		}
	}
}

func TestASmallFileIsReadOnce(t *testing.T) {
	enterTree(t, "-- a.yaml --\n"+configMap("first"))
	s := open(t, Options{Paths: []string{"."}})
	writeFile(t, "a.yaml", configMap("second"))
	expect(t, describe(t, s.Builds()), "a.yaml:1 ConfigMap first")
}

func TestPipedHelmOutputIsNamedByItsTemplates(t *testing.T) {
	stream := "---\n# Source: app/templates/a.yaml\n" + configMap("a") + "---\n" + configMap("b")
	expect(t, describe(t, open(t, Options{Paths: []string{"-"}, Stdin: strings.NewReader(stream)}).Builds()),
		"app/templates/a.yaml:0 ConfigMap a (standard input, line 3)", "-:8 ConfigMap b")
}

const definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets}\n"

var repository = `
-- .git/HEAD --
-- crd.yaml --
` + definition + `
-- plain.yaml --
` + configMap("plain") + `
-- base/kustomization.yaml --
resources: [a.yaml]
-- base/a.yaml --
` + configMap("a") + `
-- prod/kustomization.yaml --
resources: [../base]
namePrefix: prod-
patches:
- path: patch.yaml
- target: {kind: Secret}
  patch: '[{"op": "remove", "path": "/data"}]'
-- prod/patch.yaml --
` + configMap("a") + `
-- test/kustomization.yaml --
resources: [../base]
patches:
- target: {version: v1, name: "a|b"}
  patch: '[{"op": "add", "path": "/data", "value": {}}]'
-- chart/Chart.yaml --
{apiVersion: v2, name: chart, version: 1.0.0}
-- chart/values.yaml --
name: default
-- chart/templates/a.yaml --
` + configMap("{{ .Values.name }}{{ .Values.suffix }}") + `
-- chart/crds/crd.yaml --
` + definition + `
-- prod-values.yaml --
name: prod
`

func paths(units render.Builds) []string {
	var all []string
	for unit := range units {
		if unit.Base {
			unit.Path += " as a base"
		}
		all = append(all, filepath.ToSlash(unit.Path))
	}
	return all
}

func TestChangedFilesSelectTheUnitsThatUseThem(t *testing.T) {
	enterTree(t, repository)
	for changed, want := range map[string][]string{
		"base/a.yaml":            {"prod", "test"},
		"prod/patch.yaml":        {"prod"},
		"chart/templates/a.yaml": {"chart"},
		"plain.yaml":             {"plain.yaml"},
		"deleted.yaml":           nil,
	} {
		expect(t, paths(open(t, Options{Paths: []string{changed}, Changed: true}).Builds()), want...)
	}

	sets := func(string) []ValueSet { return []ValueSet{{Name: "prod", Files: []string{"prod-values.yaml"}}} }
	s := open(t, Options{Paths: []string{"prod-values.yaml"}, Changed: true, ValueSets: sets})
	expect(t, paths(s.Builds()), "chart", "prod-values.yaml")

	t.Chdir("prod")
	s = open(t, Options{Paths: []string{"patch.yaml"}, Changed: true})
	expect(t, paths(s.Nearby()), "../chart", "../crd.yaml")
}

func TestBasesGetUnitsOfTheirOwn(t *testing.T) {
	enterTree(t, repository)
	expect(t, paths(open(t, Options{Paths: []string{"base", "prod/kustomization.yaml"}, Bases: true}).Builds()),
		"prod", "base as a base")
}

func TestPatchesFor(t *testing.T) {
	enterTree(t, repository)
	s := open(t, Options{Paths: []string{"."}})
	var got []string
	for _, patch := range s.PatchesFor(manifest.Parse("base/a.yaml", 1, []byte(configMap("a")))[0]) {
		dir := filepath.Base(filepath.Dir(patch.Kustomization))
		got = append(got, fmt.Sprintf("%s:%d inline %t version %q", dir, patch.Line, patch.File == "", patch.TargetVersion))
	}
	expect(t, got, `prod:4 inline false version ""`, `test:4 inline true version "v1"`)
}

func TestOverlayTakesThePlaceOfFiles(t *testing.T) {
	enterTree(t, repository)
	overlay := map[string][]byte{}
	for _, name := range []string{"plain.yaml", "base/a.yaml", "prod/patch.yaml"} {
		overlay[workspace.Disk().RealPath(name)] = []byte(configMap("b"))
	}
	expect(t, describe(t, open(t, Options{Paths: []string{"prod", "plain.yaml"}, Host: worker.Host{Files: workspace.Disk().WithEdits(overlay)}}).Builds()),
		"base/a.yaml:1 ConfigMap prod-b (kustomization prod)", "plain.yaml:1 ConfigMap b")
}

func TestFlagsGoOnTopOfValueSets(t *testing.T) {
	enterTree(t, repository)
	must(t, os.RemoveAll("chart/crds"))
	s := open(t, Options{Paths: []string{"chart/Chart.yaml"}, Set: []string{"suffix=-flag"}, ValueSets: func(string) []ValueSet {
		return []ValueSet{{Name: "prod", Files: []string{"prod-values.yaml"}}, {Name: "test", Set: []string{"name=test,suffix=-set"}}}
	}})
	expect(t, describe(t, s.Builds()),
		"chart/templates/a.yaml:1 ConfigMap prod-flag (values prod)", "chart/templates/a.yaml:1 ConfigMap test-flag (values test)")
}

func TestArchivedCharts(t *testing.T) {
	enterTree(t, repository)
	loaded, err := loader.Load("chart")
	must(t, err)
	_, err = chartutil.Save(loaded, "packed")
	must(t, err)
	writeFile(t, "packed/other.tgz", "not an archive")
	expect(t, describe(t, open(t, Options{Paths: []string{"packed"}}).Builds()),
		"packed/chart-1.0.0.tgz/crds/crd.yaml:1 CustomResourceDefinition widgets",
		"packed/chart-1.0.0.tgz/templates/a.yaml:1 ConfigMap default",
		"passed over 1")
}

func BenchmarkOpen(b *testing.B) {
	enterTree(b, "")
	for i := range 2000 {
		writeFile(b, fmt.Sprintf("%d/%d.yaml", i%20, i), configMap("a"))
	}
	for b.Loop() {
		s, err := Open(b.Context(), onDisk(Options{Paths: []string{"."}}))
		must(b, err)
		must(b, s.Close())
	}
}
