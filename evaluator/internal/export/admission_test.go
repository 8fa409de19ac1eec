package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// newJob is a Job with a field that 1.21 lacks.
func newJob(name string) string {
	return `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "` + name + `"}, "spec": {
		"podFailurePolicy": {"rules": [{"action": "FailJob", "onExitCodes": {"operator": "In", "values": [42]}}]},
		"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "work", "image": "busybox"}]}}}}`
}

func TestARealClusterIsHeldToAnOlderRelease(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	g := startGuarded(t, testcluster.Options{Controllers: true}, 10)
	plain := string(must(os.ReadFile(filepath.Join("testdata", "plain.yaml")))(t))
	g.await(t, newJob("earlier"), []string{"apply", "-f-"}, "created")
	g.install(t, export(t, "k8s-1.21", GatekeeperOptions{ExcludedNamespaces: []string{"sandbox-*"}}))

	t.Run("a Job with podFailurePolicy is denied", func(t *testing.T) {
		output, err := g.Try(t, newJob("later"), "kubectl", "apply", "-f-")
		if err == nil || !strings.Contains(output, "field/unknown: spec.podFailurePolicy: podFailurePolicy arrives in 1.26") ||
			!strings.Contains(output, "Fix: remove it") || strings.Count(output, "[k8s-1.21-") != 1 {
			t.Errorf("got %v: %s", err, output)
		}
	})
	t.Run("but not in an excluded namespace", func(t *testing.T) {
		g.kubectl(t, "", "create", "namespace", "sandbox-1")
		g.kubectl(t, newJob("later"), "apply", "--namespace=sandbox-1", "-f-")
	})
	t.Run("a warning reaches the user", func(t *testing.T) {
		ingress := `{"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": "old", "annotations": {"kubernetes.io/ingress.class": "a"}},
			"spec": {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}}`
		if output := g.kubectl(t, ingress, "create", "--dry-run=server", "-f-"); !strings.Contains(output, "Warning: [k8s-1.21-network-warnings]") {
			t.Errorf("got %s", output)
		}
	})
	t.Run("plain objects are admitted and get their Pods", func(t *testing.T) {
		if output := g.kubectl(t, plain, "apply", "-f-"); strings.Contains(output, "[k8s-") {
			t.Errorf("got %s", output)
		}
		g.await(t, "", []string{"get", "pods,pvc,endpointslices", "--output=name"},
			"pod/web-", "pod/once-", "pod/db-0", "persistentvolumeclaim/data-db-0", "endpointslice.discovery.k8s.io/web-")
	})
	t.Run("they can be updated", func(t *testing.T) {
		changed := strings.ReplaceAll(plain, "nginx:1", "nginx:2")
		if output := g.kubectl(t, changed, "apply", "-f-") + g.kubectl(t, plain, "label", "-f-", "touched=yes"); strings.Contains(output, "[k8s-") {
			t.Errorf("got %s", output)
		}
		g.kubectl(t, "", "scale", "deployment/web", "--replicas=2")
		g.await(t, "", []string{"get", "pods", "--selector=app=web", "--output=jsonpath={..image}"}, "nginx:2")
	})
	t.Run("an offender from before can be updated", func(t *testing.T) {
		g.kubectl(t, "", "patch", "job/earlier", "--patch", `{"spec": {"parallelism": 2}}`)
	})
	t.Run("audit reports it, and nothing else", func(t *testing.T) {
		const times = "--output=jsonpath={.items[0].status.auditTimestamp}"
		for range 2 { // the second audit began after the last change
			before := g.kubectl(t, "", "get", "constraints", times)
			g.Eventually(t, func() error {
				if g.kubectl(t, "", "get", "constraints", times) == before {
					return fmt.Errorf("the last audit is that of %q", before)
				}
				return nil
			})
		}
		const listed = `--output=jsonpath={range .items[*].status.violations[*]}{.kind} {.name} {.message}{"\n"}{end}`
		for line := range strings.Lines(g.await(t, "", []string{"get", "constraints", listed}, "Job earlier field/unknown: spec.podFailurePolicy")) {
			if !strings.HasPrefix(line, "Job earlier field/unknown: spec.podFailurePolicy") {
				t.Errorf("audit also reports %s", line)
			}
		}
	})
	t.Run("a second target stands beside the first, and knows the server's defaults too", func(t *testing.T) {
		g.install(t, export(t, "k8s-1.16", GatekeeperOptions{Action: "warn"}))
		g.kubectl(t, "", "create", "namespace", "second")
		g.await(t, "", []string{"get", "serviceaccounts", "--namespace=second"}, "default")
		if output := g.kubectl(t, plain, "create", "--dry-run=server", "--namespace=second", "-f-"); strings.Contains(output, "[k8s-") {
			t.Errorf("got %s", output)
		}
		g.await(t, newJob("later"), []string{"apply", "-f-"}, "Warning: [k8s-1.16-workloads-errors]", "denied the request: [k8s-1.21-")
	})
	t.Run("everything can be deleted", func(t *testing.T) {
		g.kubectl(t, plain, "delete", "--cascade=foreground", "--timeout=3m", "-f-")
		g.kubectl(t, "", "delete", "--cascade=foreground", "--timeout=3m", "job/earlier")
	})
	t.Run("removing the templates ends it", func(t *testing.T) {
		g.kubectl(t, "", "delete", "constrainttemplates", "--selector=app.kubernetes.io/managed-by=crdpolicy")
		g.await(t, newJob("later"), []string{"apply", "-f-"}, "created")
	})
	if hosts := g.Fenced(); len(hosts) > 0 {
		t.Errorf("the cluster asked for %v", hosts)
	}
}
