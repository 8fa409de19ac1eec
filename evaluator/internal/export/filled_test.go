package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/cluster"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// TestWhatAServerFillsInRaisesNoAlarm has a real server complete every fixture that it accepts.
// Admission and a scan must say the same of the server's copy, and nothing where the target has nothing against the manifest.
func TestWhatAServerFillsInRaisesNoAlarm(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	evaluator := must(engine.New(engine.Options{}))(t)
	copies := serverCopies(t, fixtures(t, evaluator.Catalog))

	for _, name := range []string{"k8s-1.11", "k8s-1.21", "k8s-1.27"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			on, admission, excused := resolve(t, name), newReviewer(t, export(t, name, GatekeeperOptions{})), 0
			for written, held := range copies {
				stored := request.Request{Operation: request.Existing, Object: held, Target: on}
				findings := must(evaluator.Evaluate(t.Context(), stored, nil))(t)
				if len(findings) == 0 || exempt(t, written, on) {
					continue
				}
				var scanned []string
				for _, f := range must(evaluator.WithoutDefaults(t.Context(), stored, findings))(t) {
					scanned = append(scanned, fmt.Sprintf("%s: %s", f.Rule, f.Path))
				}
				excused += len(findings) - len(scanned)
				if len(scanned) > 0 && len(must(evaluator.Evaluate(t.Context(), request.ToCreate(written, on), nil))(t)) == 0 {
					t.Errorf("%s:%d: false alarm: %q", written.File, written.Line, scanned)
				}
				admitted := admission.review(t, create(string(held.JSON())))
				unsaid := func(finding string) bool { return !strings.Contains(strings.Join(admitted, "\n"), finding) }
				if len(admitted) != len(scanned) || slices.ContainsFunc(scanned, unsaid) {
					t.Errorf("%s:%d:\nadmission: %q\nscan:      %q", written.File, written.Line, admitted, scanned)
				}
			}
			if excused == 0 {
				t.Error("the server filled in nothing that the target minds")
			}
			t.Logf("%d objects, %d findings excused", len(copies), excused)
		})
	}
}

// serverCopies gives, for each built-in object that a dry run accepts, the server's answer without its status and bookkeeping.
func serverCopies(t *testing.T, documents map[string]*manifest.Document) map[*manifest.Document]*manifest.Document {
	server := testcluster.ForTest(t, testcluster.Current, testcluster.Options{})
	server.Run(t, "", "kubectl", "create", "serviceaccount", "default")
	client, running := must(dynamic.NewForConfig(server.Config(testcluster.Admin)))(t), resolve(t, "k8s-1.34")

	copies := map[*manifest.Document]*manifest.Document{}
	for _, text := range slices.Sorted(maps.Keys(documents)) {
		written := documents[text]
		api := running.APIs[written.Text("apiVersion")][written.Text("kind")]
		if api == nil {
			continue
		}
		sent, namespace := &unstructured.Unstructured{Object: decode(t, text)}, ""
		if api.Namespaced {
			namespace = metav1.NamespaceDefault
		}
		sent.SetNamespace(namespace)
		resource := sent.GroupVersionKind().GroupVersion().WithResource(api.Plural)
		held, err := client.Resource(resource).Namespace(namespace).Create(t.Context(), sent, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err == nil {
			copies[written] = must(manifest.FromJSON("", []byte(encode(t, cluster.WithoutBookkeeping(held).Object))))(t)
		}
	}
	return copies
}
