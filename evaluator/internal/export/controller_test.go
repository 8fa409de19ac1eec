package export

import (
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// gatekeeperManifest names the variable that holds the path of deploy/gatekeeper.yaml in Gatekeeper's source.
const gatekeeperManifest = "GATEKEEPER_MANIFEST"

// guarded is a real cluster with the real controller as a process beside it.
type guarded struct {
	*testcluster.Cluster
	admitURL string
}

// startGuarded runs no audit if auditSeconds is 0.
func startGuarded(t testing.TB, options testcluster.Options, auditSeconds int) *guarded {
	t.Helper()
	controller, path := testcluster.Tool(t, "gatekeeper"), os.Getenv(gatekeeperManifest)
	if path == "" {
		t.Skipf("skipped: set %s to deploy/gatekeeper.yaml of Gatekeeper's source", gatekeeperManifest)
	}
	g := &guarded{Cluster: testcluster.ForTest(t, testcluster.Current, options)}

	var definitions []string
	var webhook map[string]any
	for _, document := range manifest.Parse(path, 1, must(os.ReadFile(path))(t)) {
		switch document.Text("kind") {
		case "CustomResourceDefinition":
			definitions = append(definitions, string(document.JSON()))
		case "ValidatingWebhookConfiguration":
			webhook = document.Unstructured()
		}
	}
	g.kubectl(t, strings.Join(definitions, "\n"), "create", "-f-")
	g.kubectl(t, "", "wait", "--for=condition=Established", "--timeout=2m", "crd", "--all")
	g.kubectl(t, "", "create", "namespace", "gatekeeper-system")
	g.kubectl(t, "", "create", "serviceaccount", "--namespace=gatekeeper-system", "gatekeeper")
	g.kubectl(t, "", "run", "--namespace=gatekeeper-system", "gatekeeper", "--image=none", `--overrides={"spec": {"serviceAccountName": "gatekeeper"}}`)

	addresses := must(testcluster.FreeAddresses(t.Context(), 3))(t)
	g.admitURL = fmt.Sprintf("https://%s/v1/admit", addresses[0])
	environment := []string{"KUBECONFIG=" + g.Kubeconfig(testcluster.Admin), "POD_NAME=gatekeeper", "POD_NAMESPACE=gatekeeper-system"}
	// The cluster's folder outlives Gatekeeper, which a folder of the test would not.
	audit := must(os.MkdirTemp(g.Dir, "audit"))(t)
	err := g.Spawn(t.Context(), environment, controller,
		"--operation=webhook", "--operation=status", "--operation=generate", "--operation=audit",
		"--host=127.0.0.1", "--port="+strconv.Itoa(addresses[0].Port), "--health-addr="+addresses[1].String(),
		"--cert-dir="+g.Dir, "--disable-cert-rotation", "--audit-interval="+strconv.Itoa(auditSeconds), "--api-cache-dir="+audit,
		// Metrics cannot be turned off, and the default backend listens on every interface. This one waits a day to send.
		"--metrics-backend=opentelemetry", "--otlp-endpoint="+addresses[2].String(), "--otlp-metric-interval=24h",
	)
	if err != nil {
		t.Fatal(err)
	}

	// Gatekeeper's own webhook, but for its address. It must not fail open, or a test could pass by a time-out.
	hooks, _, _ := unstructured.NestedSlice(webhook, "webhooks")
	validation, _ := hooks[0].(map[string]any)
	validation["clientConfig"] = map[string]any{"url": g.admitURL, "caBundle": base64.StdEncoding.EncodeToString(g.CA)}
	validation["failurePolicy"], validation["timeoutSeconds"], webhook["webhooks"] = "Fail", 30, hooks[:1]
	g.kubectl(t, encode(t, webhook), "create", "-f-")
	return g
}

func (g *guarded) kubectl(t testing.TB, input string, args ...string) string {
	t.Helper()
	return g.Run(t, input, "kubectl", args...)
}

// await repeats a kubectl command until it prints all that is wanted.
func (g *guarded) await(t testing.TB, input string, args []string, wanted ...string) (output string) {
	t.Helper()
	g.Eventually(t, func() (err error) {
		output, _ = g.Try(t, input, "kubectl", args...)
		for _, text := range wanted {
			if !strings.Contains(output, text) {
				return fmt.Errorf("kubectl %s lacks %q in:\n%s", args, text, output)
			}
		}
		return nil
	})
	return output
}

// install applies the files as the guide says, and waits until every Constraint is enforced.
func (g *guarded) install(t testing.TB, files []File) {
	t.Helper()
	templates, constraints := joined(files, "templates/"), joined(files, "constraints/")
	apply := func(text string) {
		g.Eventually(t, func() error { // the webhook and discovery take a moment
			_, err := g.Try(t, text, "kubectl", "apply", "-f-")
			return err
		})
	}
	apply(templates)
	g.kubectl(t, templates, "wait", "-f-", "--for=jsonpath={.status.created}=true", "--timeout=3m")
	apply(constraints)
	g.await(t, constraints, []string{"get", "-f-", "--output=jsonpath={.items[*].status.byPod[0].enforced} "},
		strings.Repeat("true ", strings.Count(constraints, header)))
}
