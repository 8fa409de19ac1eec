package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/internal/probes"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// TestGatekeeperFindsWhatTheEvaluatorFinds runs every fixture through Gatekeeper's own engine.
// The exceptions are those of docs/gatekeeper.md, and are declared in exempt and expected.
func TestGatekeeperFindsWhatTheEvaluatorFinds(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	gator := testcluster.Tool(t, "gator")
	evaluator := must(engine.New(engine.Options{}))(t)
	documents := fixtures(t, evaluator.Catalog)

	for _, name := range []string{"k8s-1.11", "k8s-1.21", "latest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			on := resolve(t, name)
			found, compared := askGator(t, gator, export(t, name, GatekeeperOptions{}), documents), 0
			for text, document := range documents {
				var want []string
				if !exempt(t, document, on) {
					asked := request.Request{Operation: request.Create, Object: document, Method: "unknown", Target: on}
					findings := must(evaluator.Evaluate(t.Context(), asked, nil))(t)
					want = expected(must(evaluator.WithoutDefaults(t.Context(), asked, findings))(t))
				}
				compared += len(want)
				if got := slices.Sorted(slices.Values(found[text])); !slices.Equal(got, want) {
					t.Errorf("%s:%d:\nGatekeeper: %q\nevaluator:  %q", document.File, document.Line, got, want)
				}
			}
			if compared == 0 {
				t.Error("no finding was compared")
			}
			t.Logf("%d objects, %d findings", len(documents), compared)
		})
	}
}

// exempt says that Gatekeeper lets the object pass, since the control plane makes it.
func exempt(t *testing.T, document *manifest.Document, on *target.Target) bool {
	var kinds map[string][]string
	if err := json.Unmarshal(on.Tables["control_plane_kinds"], &kinds); err != nil {
		t.Fatal(err)
	}
	group, _, named := strings.Cut(document.Text("apiVersion"), "/")
	if !named {
		group = ""
	}
	kind := document.Text("kind")
	owned := bytes.Contains(document.JSON(), []byte(`"controller":true`))
	return slices.Contains(kinds[group], "*") || slices.Contains(kinds[group], kind) || owned && (kind == "Pod" || kind == "ReplicaSet")
}

// expected leaves out the rules that need Go.
func expected(findings []request.Finding) (want []string) {
	for _, f := range findings {
		catalog, _ := engine.Builtin()
		rule := catalog.Rules[slices.Index(catalog.IDs(), f.Rule)]
		if rule.Needs == "" {
			want = append(want, fmt.Sprintf("%s %s at %s", f.Severity, f.Rule, f.Path))
		}
	}
	slices.Sort(want)
	return want
}

// fixtures gives the examples of the rules, and the probes and other manifests of testdata, by their JSON.
// It leaves out what no API server would hand to Gatekeeper: an object with no type, or the copy that a server holds.
func fixtures(t *testing.T, catalog *engine.Catalog) map[string]*manifest.Document {
	var all []*manifest.Document
	for _, rule := range catalog.Rules {
		all = append(all, manifest.Parse(rule.ID, 1, []byte(rule.Example.Failing+"---\n"+rule.Example.Mended))...)
	}
	testdata := filepath.Join("..", "..", "..", "testdata")
	for _, set := range must(probes.Load(filepath.Join(testdata, "conformance")))(t) {
		for _, probe := range set.Probes {
			all = append(all, manifest.Parse(probe.Name, 1, probe.Text)...)
		}
	}
	err := filepath.WalkDir(testdata, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".yaml" {
			all = append(all, manifest.Parse(path, 1, must(os.ReadFile(path))(t))...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	documents := map[string]*manifest.Document{}
	for _, document := range all {
		version := document.Text("apiVersion")
		typed := document.Text("kind") != "" && version != "" && strings.Count(version, "/") < 2 && !strings.HasSuffix(version, "/")
		if typed && document.Text("metadata", "uid")+document.Text("metadata", "resourceVersion") == "" {
			documents[encode(t, decode(t, string(document.JSON())))] = document
		}
	}
	return documents
}

// askGator gives the findings by the JSON of the object.
func askGator(t *testing.T, gator string, files []File, documents map[string]*manifest.Document) map[string][]string {
	command := exec.CommandContext(t.Context(), gator, "test", "--output=json")
	command.Stdin = strings.NewReader(joined(files, "") + "---\n" + strings.Join(slices.Sorted(maps.Keys(documents)), "\n---\n"))
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, failure := command.Output() // a denial makes it fail too

	var results []struct {
		Msg             string
		ViolatingObject map[string]any
		Metadata        struct {
			Details struct{ Severity, Rule, Path string }
		}
	}
	if err := json.Unmarshal(output, &results); err != nil {
		t.Fatalf("gator: %v\n%.2000s%s", failure, output, &complaints)
	}
	found := map[string][]string{}
	for _, r := range results {
		text, details := encode(t, r.ViolatingObject), r.Metadata.Details
		if documents[text] == nil || details.Rule == "" {
			t.Errorf("gator says %q of %.200s", r.Msg, text)
		}
		found[text] = append(found[text], fmt.Sprintf("%s %s at %s", details.Severity, details.Rule, details.Path))
	}
	return found
}
