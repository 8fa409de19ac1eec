package evaluator

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// scanned is a real cluster with the manifests of testdata/scan at hand.
type scanned struct{ *testcluster.Cluster }

func scanFixture(name string) string { return filepath.Join("testdata", "scan", name) }

func (c scanned) kubectl(t *testing.T, args ...string) {
	t.Helper()
	c.Run(t, "", "kubectl", args...)
}

func (c scanned) scan(t *testing.T, user, namespace string, options Options) *result.Report {
	t.Helper()
	report, err := Scan(t.Context(), options, Cluster{Kubeconfig: c.Kubeconfig(user)}, namespace)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (c scanned) capture(t *testing.T, user string) (path string, notices []string) {
	t.Helper()
	var archive bytes.Buffer
	notices, err := CaptureBundle(t.Context(), &archive, Cluster{Kubeconfig: c.Kubeconfig(user)})
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(t.TempDir(), "cluster.tar.gz")
	if err := os.WriteFile(path, archive.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, notices
}

func expectScanned(t *testing.T, report *result.Report, want ...string) {
	t.Helper()
	var got []string
	for _, v := range report.Violations {
		got = append(got, fmt.Sprintf("%s %s/%s: %s at %s (%s)", v.Object.Kind, v.Object.Namespace, v.Object.Name, v.Rule, v.Path, v.Origin))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("violations (-want +got):\n%s", diff)
	}
}

func (c scanned) expectNothingInAFreshCluster(t *testing.T) {
	report := c.scan(t, testcluster.Admin, "", Options{})
	expectScanned(t, report)
	if want := fmt.Sprintf("k8s-1.%d", c.Minor+1); !slices.Equal(report.Bundles, []string{want}) || len(report.Unchecked) > 0 {
		t.Errorf("the targets are %v, and unchecked is %+v", report.Bundles, report.Unchecked)
	}
}

func TestScanBeforeAnUpgradeFrom121(t *testing.T) {
	c := scanned{testcluster.ForTest(t, testcluster.Old, testcluster.Options{Controllers: true})}
	t.Run("a fresh cluster", c.expectNothingInAFreshCluster)

	c.kubectl(t, "apply", "-f", scanFixture("ingresses-v1beta1.yaml"))
	c.kubectl(t, "apply", "-f", scanFixture("ingress-v1.yaml"))
	c.kubectl(t, "create", "-f", scanFixture("created-v1beta1.yaml"), "--field-manager=terraform")
	c.kubectl(t, "label", "ingress/old", "touched=yes")
	c.kubectl(t, "patch", "ingress/overtaken", "--field-manager=argo", "--patch", `{"spec": {"ingressClassName": "nginx"}}`)
	c.Run(t, "", "helm", "install", "shop", scanFixture("chart"), "--namespace=shop", "--create-namespace", "--server-side=false", "--disable-openapi-validation")

	t.Run("what people applied", func(t *testing.T) {
		report := c.scan(t, testcluster.Admin, "", Options{Targets: []string{"k8s-1.22"}})
		expectScanned(t, report,
			"Ingress default/old: api/removed at apiVersion (last-applied annotation of field manager kubectl-client-side-apply)",
			"Role default/created: api/removed at apiVersion (field manager terraform)",
			"CustomResourceDefinition /carts.example.com: api/removed at apiVersion (Helm release shop/shop)",
			"Secret shop/password: field/unknown at colour (Helm release shop/shop)",
		)
		text, err := json.Marshal(report)
		if err != nil || bytes.Contains(text, []byte("hunter2")) || bytes.Contains(text, []byte(base64.StdEncoding.EncodeToString([]byte("hunter2")))) {
			t.Errorf("%v: the report shows a Secret: %s", err, text)
		}
	})
	t.Run("what Helm kept after it left the chart", func(t *testing.T) {
		install := []string{"upgrade", "--install", "kept", scanFixture("keeping-chart"), "--namespace=kept", "--create-namespace", "--server-side=false"}
		c.Run(t, "", "helm", install...)
		expectScanned(t, c.scan(t, testcluster.Admin, "kept", Options{}), "Role kept/reader: api/removed at apiVersion (Helm release kept/kept)")
		c.Run(t, "", "helm", append(install, "--set=dropped=true")...)
		expectScanned(t, c.scan(t, testcluster.Admin, "kept", Options{}), "Role kept/reader: api/removed at apiVersion (field manager helm)")
	})
	t.Run("one namespace", func(t *testing.T) {
		expectScanned(t, c.scan(t, testcluster.Admin, "kube-public", Options{}))
	})
	t.Run("a misspelt namespace does not pass", func(t *testing.T) {
		_, err := Scan(t.Context(), Options{}, Cluster{Kubeconfig: c.Kubeconfig(testcluster.Admin)}, "shopp")
		if err == nil || !strings.Contains(err.Error(), `has no namespace "shopp"`) {
			t.Errorf("got %v", err)
		}
	})
}

func TestScanAndCaptureOf134(t *testing.T) {
	const deployer, auditor = "deployer", "auditor"
	c := scanned{testcluster.ForTest(t, testcluster.Current, testcluster.Options{
		Controllers: true, Users: []string{deployer, auditor}, Flags: []string{"--feature-gates=ImageVolume=true"},
	})}
	t.Run("a fresh cluster", c.expectNothingInAFreshCluster)

	c.kubectl(t, "apply", "-f", scanFixture("widgets.yaml"))
	c.kubectl(t, "wait", "--for=condition=Established", "crd/widgets.example.com")
	c.kubectl(t, "create", "-f", scanFixture("workloads.yaml"))
	c.kubectl(t, "patch", "crd/widgets.example.com", "--type=json", "--patch-file", scanFixture("widgets-upgrade.yaml"))
	c.Eventually(t, func() error {
		_, err := c.Try(t, "", "kubectl", "wait", "--for=jsonpath={.status.replicas}=2", "deployment/site")
		return err
	})
	const (
		inDeployment = "Deployment default/site: field/deprecated at spec.template.spec.volumes[0].gitRepo (field manager kubectl-create)"
		inCRD        = "CustomResourceDefinition /widgets.example.com: crd/stored-version at status.storedVersions[0] (the CRD's status)"
		inWidget     = "Widget default/large: resource/invalid-value at spec.size (field manager kubectl-create)"
		inOwned      = "Widget default/small: field/deprecated at template.spec.volumes[0].gitRepo (its PodTemplate, field manager kubectl-create)"
	)

	t.Run("owners, CRDs and stored resources", func(t *testing.T) {
		c.Run(t, ownedBy(c.Run(t, "", "kubectl", "get", "widget/small", "--output=jsonpath={.metadata.uid}")), "kubectl", "create", "-f-")
		expectScanned(t, c.scan(t, testcluster.Admin, "", Options{}), inDeployment, inCRD, inWidget, inOwned)
	})
	t.Run("a CRD of the user's replaces the cluster's", func(t *testing.T) {
		report := c.scan(t, testcluster.Admin, "default", Options{CRDs: []string{scanFixture("widgets.yaml")}})
		expectScanned(t, report, inDeployment, inOwned)
	})
	t.Run("the server's defaults are nobody's fault", func(t *testing.T) {
		c.kubectl(t, "create", "namespace", "plain")
		c.kubectl(t, "create", "--namespace=plain", "-f", filepath.Join("internal", "export", "testdata", "plain.yaml"))
		expectScanned(t, c.scan(t, testcluster.Admin, "plain", Options{Targets: []string{"k8s-1.16", "latest"}}))
	})
	t.Run("many pages", func(t *testing.T) {
		c.kubectl(t, "create", "namespace", "many")
		var maps strings.Builder
		for i := range 60 {
			fmt.Fprintf(&maps, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "m%d"}}`, i)
		}
		c.Run(t, maps.String(), "kubectl", "create", "--namespace=many", "--validate=false", "-f-")
		// The control plane's ServiceAccount names no manager, so it counts too.
		if got := c.scan(t, testcluster.Admin, "many", Options{}).Summary.Objects; got < 60 || got > 61 {
			t.Errorf("%d objects", got)
		}
	})
	t.Run("the least role of the manual", func(t *testing.T) {
		manual, err := os.ReadFile(filepath.Join("..", "docs", "scan.md"))
		if err != nil {
			t.Fatal(err)
		}
		_, role, _ := strings.Cut(string(manual), "```yaml\n")
		role, _, _ = strings.Cut(role, "```")
		c.Run(t, role, "kubectl", "create", "-f-")
		c.kubectl(t, "create", "clusterrolebinding", auditor, "--clusterrole=crdpolicy-scan", "--user="+auditor)
		report := c.scan(t, auditor, "", Options{})
		expectScanned(t, report, inDeployment, inCRD, inWidget, inOwned)
		if _, notices := c.capture(t, auditor); len(report.Unchecked)+len(notices) > 0 {
			t.Errorf("unchecked: %+v; notices: %q", report.Unchecked, notices)
		}
	})
	t.Run("a user who may list only Deployments", func(t *testing.T) {
		c.kubectl(t, "create", "clusterrole", deployer, "--verb=list", "--resource=deployments")
		c.kubectl(t, "create", "clusterrolebinding", deployer, "--clusterrole="+deployer, "--user="+deployer)
		report := c.scan(t, deployer, "", Options{})
		expectScanned(t, report, inDeployment)
		expectScanned(t, c.scan(t, deployer, "default", Options{}), inDeployment)
		for kind, want := range map[string]bool{"Deployment": false, "Secret": true, "Widget": true, "CustomResourceDefinition": true} {
			forbidden := func(u result.Unchecked) bool { return u.Object.Kind == kind && strings.Contains(u.Reason, "forbidden") }
			if slices.ContainsFunc(report.Unchecked, forbidden) != want {
				t.Errorf("%s is unchecked: %v", kind, !want)
			}
		}
		if _, notices := c.capture(t, deployer); len(notices) != 3 || !strings.Contains(notices[0], "without its CRDs") {
			t.Errorf("the notices of a capture are %q", notices)
		}
	})

	captured, _ := c.capture(t, testcluster.Admin)
	t.Run("a broken API group", func(t *testing.T) {
		c.kubectl(t, "create", "-f", scanFixture("broken-api.yaml"))
		var report *result.Report
		c.Eventually(t, func() error {
			report = c.scan(t, testcluster.Admin, "default", Options{})
			if len(report.Unchecked) != 1 || report.Unchecked[0].Object.APIVersion != "broken.example.com/v1" {
				return fmt.Errorf("unchecked: %+v", report.Unchecked)
			}
			return nil
		})
		expectScanned(t, report, inDeployment, inWidget, inOwned)
		if reason := report.Unchecked[0].Reason; !strings.Contains(reason, "broken.example.com/v1") {
			t.Errorf("the reason does not name the group: %s", reason)
		}
	})

	if err := c.Stop(); err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]Options{
		"as the target": {Targets: []string{captured}},
		"as the CRDs":   {Targets: []string{"latest"}, CRDs: []string{captured}},
	} {
		t.Run("the capture outlives the server "+name, func(t *testing.T) {
			options.Paths = []string{scanFixture("after-capture.yaml")}
			report, err := Eval(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			expectScanned(t, report, "Widget /large: resource/invalid-value at spec.size ()")
		})
	}
}

func TestScanAimsAtTheReleaseThatTheClusterActsAs(t *testing.T) {
	const outsider = "outsider"
	c := scanned{testcluster.ForTest(t, testcluster.Current, testcluster.Options{Users: []string{outsider}, Flags: []string{"--emulated-version=1.32"}})}
	expectTarget := func(t *testing.T, user, want string) (report *result.Report) {
		t.Helper()
		c.Eventually(t, func() error {
			if report = c.scan(t, user, "default", Options{}); !slices.Equal(report.Bundles, []string{want}) {
				return fmt.Errorf("the targets are %v, want %s", report.Bundles, want)
			}
			return nil
		})
		return report
	}
	t.Run("an emulated release", func(t *testing.T) {
		expectTarget(t, testcluster.Admin, "k8s-1.33")
		captured, _ := c.capture(t, testcluster.Admin)
		report, err := Eval(t.Context(), Options{Targets: []string{captured}, Paths: []string{scanFixture("ingress-v1.yaml")}})
		if err != nil || !slices.Equal(report.Bundles, []string{"cluster-1.32"}) {
			t.Errorf("a capture gives %v, %v", report, err)
		}
	})

	// CRDs stand in for OpenShift's own API servers.
	c.kubectl(t, "create", "-f", scanFixture("openshift-apis.yaml"))
	c.kubectl(t, "wait", "--for=condition=Established", "crd", "--all")
	t.Run("OpenShift that keeps its version to itself", func(t *testing.T) { expectTarget(t, outsider, "openshift-4.20") })
	t.Run("OpenShift", func(t *testing.T) {
		c.Run(t, `{"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"},
			"status": {"desired": {"version": "4.18.7"}}}`, "kubectl", "create", "-f-")
		expectTarget(t, testcluster.Admin, "openshift-4.19")
	})
}

func TestScanAndCaptureUseTheClustersAdmission(t *testing.T) {
	c := scanned{testcluster.ForTest(t, testcluster.Current, testcluster.Options{})}
	c.kubectl(t, "create", "namespace", "shop")
	c.kubectl(t, "create", "-f", scanFixture("guarded.yaml"))
	c.kubectl(t, "create", "-f", scanFixture("guards.yaml"))
	c.kubectl(t, "label", "namespace", "shop", "pod-security.kubernetes.io/enforce=baseline")
	const security = "Deployment shop/web: admission/pod-security at spec.template.spec.hostNetwork"
	expectScanned(t, c.scan(t, testcluster.Admin, "shop", Options{}), security+" (field manager kubectl-create)")

	captured, _ := c.capture(t, testcluster.Admin)
	report, err := Eval(t.Context(), Options{Targets: []string{captured}, Paths: []string{scanFixture("guarded.yaml")}})
	if err != nil {
		t.Fatal(err)
	}
	expectScanned(t, report, security+" ()", "Deployment shop/web: admission/policy at spec.replicas ()")
}

func ownedBy(uid string) string {
	return `{"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "made",
		"ownerReferences": [{"apiVersion": "example.com/v1", "kind": "Widget", "name": "small", "uid": "` + uid + `", "controller": true}]},
		"template": {"spec": {"containers": [{"name": "a", "image": "a"}], "volumes": [{"name": "a", "gitRepo": {"repository": "a"}}]}}}`
}

func TestTheTargetAfterACluster(t *testing.T) {
	kubernetes := func(known Target) string { return known.Kubernetes }
	newest := Targets()[slices.IndexFunc(Targets(), func(known Target) bool { return strings.HasPrefix(known.Name, "openshift") })-1].Name
	for reported, want := range map[string]string{"v1.29.4-eks-036c24b": "k8s-1.30", "v1.11.0+d4cacc0": "k8s-1.12", "v1.99.0": newest} {
		targets, notices, err := targetAfter("k8s-", reported, kubernetes)
		if err != nil || !slices.Equal(targets, []string{want}) || (len(notices) > 0) != (want == newest) {
			t.Errorf("after %s: %v, %q, %v", reported, targets, notices, err)
		}
	}
	if _, _, err := targetAfter("k8s-", "unknown", kubernetes); err == nil {
		t.Error("a version that is none gives a target")
	}
}
