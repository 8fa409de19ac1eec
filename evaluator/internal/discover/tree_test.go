package discover

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the want section of each tree in testdata")

// TestTrees opens each tree in testdata and compares what it yields with its "want" section. A line "show PATH" in
// the tree's comment also lists the value at that path of each object that has one, and its place.
func TestTrees(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no trees: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			file, _ := filepath.Abs(file)
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[len(archive.Files)-1]
			enterTree(t, string(txtar.Format(archive)))
			var shown []string
			for line := range strings.Lines(string(archive.Comment)) {
				if path, found := strings.CutPrefix(strings.TrimSpace(line), "show "); found {
					shown = append(shown, path)
				}
			}
			got := strings.Join(describe(t, open(t, Options{Paths: []string{"."}}).Builds(), shown...), "\n") + "\n"
			if *update {
				want.Data = []byte(got)
				writeFile(t, file, string(txtar.Format(archive)))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

// enterTree writes an archive into a new folder, which becomes the working directory.
func enterTree(t testing.TB, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		writeFile(t, file.Name, string(file.Data))
	}
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onDisk(options Options) Options {
	if options.Files == nil {
		options.Files = workspace.Disk()
	}
	options.Target = testCluster.Target
	options.MayBeIndexed = func(text []byte) bool { return strings.Contains(string(text), "CustomResourceDefinition") }
	return options
}

func open(t testing.TB, options Options) *Tree {
	t.Helper()
	s, err := Open(t.Context(), onDisk(options))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

var testCluster = render.Environment{
	Target: &target.Target{Minor: 30, APIs: map[string]map[string]*target.API{
		"apps/v1":            {"Deployment": {State: target.Served}},
		"extensions/v1beta1": {"Ingress": {State: target.Removed}},
	}},
	CustomAPIs: []string{"example.com/v1/Widget"},
}

func load(t testing.TB, units render.Builds) render.Output {
	t.Helper()
	var all render.Output
	for unit, err := range units {
		must(t, err)
		batch, err := unit.Load(t.Context(), testCluster)
		must(t, err)
		all.Documents, all.Unchecked = append(all.Documents, batch.Documents...), append(all.Unchecked, batch.Unchecked...)
		all.PassedOver = append(all.PassedOver, batch.PassedOver...)
	}
	return all
}

func describe(t testing.TB, units render.Builds, shown ...string) []string {
	t.Helper()
	all := load(t, units)
	var lines []string
	for _, d := range all.Documents {
		lines = append(lines, describeDocument(d, shown)...)
	}
	for _, skipped := range all.Unchecked {
		lines = append(lines, fmt.Sprintf("%s:%d unchecked: %s", filepath.ToSlash(skipped.File), skipped.Line, skipped.Reason))
	}
	if len(all.PassedOver) > 0 {
		lines = append(lines, fmt.Sprintf("passed over %d", len(all.PassedOver)))
	}
	return lines
}

func describeDocument(d *manifest.Document, shown []string) []string {
	head := fmt.Sprintf("%s:%d", filepath.ToSlash(d.File), d.Line)
	if object := d.Identity(); d.Object != nil {
		head += " " + object.Kind + " " + strings.TrimPrefix(object.Namespace+"/"+object.Name, "/")
	}
	for _, problem := range d.Problems {
		head += " " + problem.Cause + ": " + problem.Detail
	}
	if d.Origin != "" {
		head += " (" + filepath.ToSlash(d.Origin) + ")"
	}
	lines := []string{head}
	for _, dotted := range shown {
		if path := pathOf(dotted); d.Object != nil && d.Get(path) != nil {
			at := d.Locate(path)
			lines = append(lines, fmt.Sprintf("  %s = %s, line %d %q", dotted, d.Get(path), at.Line, strings.TrimSpace(at.Text)))
		}
	}
	return lines
}

func pathOf(dotted string) manifest.Path {
	var steps []any
	for step := range strings.SplitSeq(dotted, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			steps = append(steps, index)
		} else {
			steps = append(steps, step)
		}
	}
	return manifest.NewPath(steps...)
}

func expect(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("(-want +got)\n%s", cmp.Diff(want, got))
	}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}
