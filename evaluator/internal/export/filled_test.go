package export

import (
	"maps"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/cluster"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// TestWhatAServerFillsInRaisesNoAlarm has a real server complete every fixture that it accepts.
// Where a target has nothing against the manifest, neither admission nor a scan may have anything against the server's copy.
func TestWhatAServerFillsInRaisesNoAlarm(t *testing.T) {
	evaluator := must(engine.New(engine.Options{}))(t)
	copies := serverCopies(t, fixtures(t, evaluator.Catalog))

	for _, name := range []string{"k8s-1.11", "k8s-1.16", "k8s-1.21", "k8s-1.27", "latest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			on, admission, compared := resolve(t, name), newReviewer(t, export(t, name, GatekeeperOptions{})), 0
			for written, held := range copies {
				if exempt(t, written, on) || len(must(evaluator.Evaluate(t.Context(), on, written, nil))(t)) > 0 {
					continue
				}
				compared++
				findings := must(evaluator.Evaluate(t.Context(), on, held, nil))(t)
				for _, f := range findings {
					if !cluster.ServerFills(on, held, f.Path) {
						t.Errorf("%s:%d: a scan reports %s at %s", written.File, written.Line, f.Rule.ID, f.PathText)
					}
				}
				if len(findings) == 0 {
					continue // the parity test holds that Gatekeeper finds no more than the evaluator
				}
				for _, found := range admission.review(t, create(string(held.JSON()))) {
					t.Errorf("%s:%d: admission says %s", written.File, written.Line, found)
				}
			}
			if compared == 0 {
				t.Error("no object was compared")
			}
			t.Logf("%d objects", compared)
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
