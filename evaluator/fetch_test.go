package evaluator_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testsource"
)

func webChart(selector string) testsource.Files {
	return testsource.Files{
		"values.yaml": "replicas: 1\n",
		"templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {` + selector + `: web}}
  template:
    metadata: {labels: {` + selector + `: web}}
    spec: {containers: [{name: web, image: web}]}
`,
	}
}

// crdOf defines a kind that takes any fields, or else the given ones.
func crdOf(group, version, kind, schema string) string {
	plural := strings.ToLower(kind) + "s"
	if schema == "" {
		schema = "x-kubernetes-preserve-unknown-fields: true"
	}
	return `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ` + plural + "." + group + `},
 spec: {group: ` + group + `, scope: Namespaced, names: {plural: ` + plural + `, kind: ` + kind + `},
  versions: [{name: ` + version + `, served: true, storage: true, schema: {openAPIV3Schema: {type: object, ` + schema + `}}}]}}
`
}

func stockedServer(t *testing.T) *testsource.Server {
	t.Helper()
	server := testsource.Start(t)
	for i, selector := range []string{"app", "name"} {
		version := []string{"1.0.0", "2.0.0"}[i]
		server.AddChart("web", version, webChart(selector))
		server.Commit("web", version, testsource.Chart("web", version, webChart(selector)))
	}
	server.Write("helm", testsource.Files{"crds.yaml": crdOf("argoproj.io", "v1alpha1", "Application", "") +
		crdOf("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "") + crdOf("helm.toolkit.fluxcd.io", "v2", "HelmRelease", "") +
		crdOf("source.toolkit.fluxcd.io", "v1", "HelmRepository", "") + crdOf("source.toolkit.fluxcd.io", "v1", "OCIRepository", "") +
		crdOf("source.toolkit.fluxcd.io", "v1", "GitRepository", "")})
	t.Setenv("CRDPOLICY_CACHE", t.TempDir())
	return server
}

const fluxTree = `
-- SIDE/clusters/prod/flux-system/gotk-sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec: {path: ./clusters/prod, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
-- SIDE/clusters/prod/apps.yaml --
{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: a, namespace: apps}, spec: {url: "WEB/helm"}}
---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: b, namespace: apps}, spec: {url: "oci://HOST/charts/web", ref: {tag: VERSION}}}
---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: c, namespace: apps}, spec: {url: "WEB/git/web", ref: {tag: VERSION}}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, namespace: apps}, spec: {
  chart: {spec: {chart: web, version: VERSION, sourceRef: {kind: HelmRepository, name: a}}},
  values: {replicas: COUNT}}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: b, namespace: apps}, spec: {
  chartRef: {kind: OCIRepository, name: b},
  values: {replicas: COUNT}}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: c, namespace: apps}, spec: {
  chart: {spec: {chart: ., sourceRef: {kind: GitRepository, name: c}}},
  values: {replicas: COUNT}}}
`

const argoTree = `
-- SIDE/apps.yaml --
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {destination: {name: prod, namespace: apps}, source: {
  repoURL: "WEB/helm", chart: web, targetRevision: VERSION,
  helm: {valuesObject: {replicas: COUNT}}}}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: b}, spec: {destination: {name: prod, namespace: apps}, source: {
  repoURL: "HOST/charts", chart: web, targetRevision: VERSION,
  helm: {valuesObject: {replicas: COUNT}}}}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: c}, spec: {destination: {name: prod, namespace: apps}, source: {
  repoURL: "WEB/git/web", path: ., targetRevision: VERSION,
  helm: {valuesObject: {replicas: COUNT}}}}}
`

func TestATreeIsFetchedOnceAndJudgedOffline(t *testing.T) {
	for name, tree := range map[string]string{"Flux": fluxTree, "Argo CD": argoTree} {
		t.Run(name, func(t *testing.T) {
			server := stockedServer(t)
			side := func(dir, version, count string) string {
				return strings.NewReplacer("SIDE", dir, "VERSION", version, "COUNT", count, "WEB", server.URL, "HOST", server.Listener.Addr().String()).Replace(tree)
			}
			enter(t, side("good", "1.0.0", "2")+side("wrong", "1.0.0", "-2")+side("bumped", "2.0.0", "2")+side("absent", "3.0.0", "2"))
			on := func(path string) evaluator.Options {
				return evaluator.Options{Targets: []string{"1.34"}, Paths: []string{path}, CRDs: []string{server.URL + "/helm/crds.yaml"}}
			}
			if reasons := reasonsOf(eval(t, on("good"))); strings.Count(reasons, "crdpolicy fetch") != 4 {
				t.Errorf("before a fetch:\n%s", reasons)
			}
			for _, path := range []string{"good", "bumped", "absent"} {
				if sources, err := evaluator.Fetch(t.Context(), on(path)); err != nil || len(sources) != 4 {
					t.Fatalf("%v, %v", sources, err)
				}
			}
			server.Close()

			if good := eval(t, on("good")); len(good.Unchecked)+len(good.Violations) > 0 {
				t.Errorf("%v\n%s", good.Violations, reasonsOf(good))
			}
			expectThree(t, eval(t, on("wrong")), func(v result.Violation) bool {
				text, _ := os.ReadFile(v.File)
				return strings.Contains(strings.Split(string(text), "\n")[v.Line-1], "replicas: -2") && strings.Contains(v.Origin, " 1.0.0, templates/web.yaml")
			})
			expectThree(t, eval(t, on("absent")), func(v result.Violation) bool { return strings.Contains(v.Message, "no such") })
			bump, err := evaluator.Diff(t.Context(), evaluator.DiffOptions{Options: on(""), Old: "good", New: "bumped"})
			if err != nil {
				t.Fatal(err)
			}
			expectThree(t, bump, func(v result.Violation) bool { return strings.HasPrefix(v.Path, "spec.selector") })
		})
	}
}

func expectThree(t *testing.T, report *result.Report, isRight func(result.Violation) bool) {
	t.Helper()
	for _, v := range report.Violations {
		if v.Severity != result.Error || !isRight(v) {
			t.Errorf("unexpected: %+v", v)
		}
	}
	if len(report.Violations) != 3 {
		t.Errorf("%d findings, want one for each kind of source\n%s", len(report.Violations), reasonsOf(report))
	}
}

const otherReferences = `
-- base/kustomization.yaml --
resources: ["WEB/git/base.git//deploy?ref=v1"]
helmCharts: [{name: web, repo: "WEB/helm", version: 1.0.0, releaseName: inflated}]
-- chart/Chart.yaml --
{apiVersion: v2, name: outer, version: 1.0.0, dependencies: [{name: web, version: 1.x, repository: "WEB/helm"}]}
-- helmfile.yaml --
repositories: [{name: own, url: "WEB/helm"}]
releases: [{name: listed, chart: own/web, version: 2.0.0}]
-- pool.yaml --
{apiVersion: example.com/v1, kind: Pool, metadata: {name: a}, size: large}
`

func TestNoCommandConnectsUnlessItIsToldTo(t *testing.T) {
	server := stockedServer(t)
	server.Write("helm", testsource.Files{"inner.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: inner}}"})
	server.Commit("base.git", "v1", testsource.Files{"deploy/kustomization.yaml": "resources: [" + server.URL + "/helm/inner.yaml]"})
	server.AddChart("operator", "1.0.0", testsource.Files{
		"templates/crd.yaml": "{{ if .Values.crds }}\n" + crdOf("example.com", "v1", "Pool", "properties: {size: {type: integer}}") + "{{ end }}",
	})
	enter(t, strings.ReplaceAll(otherReferences, "WEB", server.URL))
	options := evaluator.Options{Targets: []string{"1.34"}, Paths: []string{"."}, CRDs: []string{server.Registry() + "/charts/operator?version=1.0.0&set=crds=true"}}

	before := eval(t, options)
	_, diffErr := evaluator.Diff(t.Context(), evaluator.DiffOptions{Options: options, Old: "base", New: "."})
	_, matrixErr := evaluator.Matrix(t.Context(), options)
	_, renderErr := evaluator.Render(t.Context(), io.Discard, evaluator.RenderOptions{Options: options})
	_, fixErr := evaluator.Fix(t.Context(), options)
	if server.Requests.Load() > 0 || diffErr != nil || matrixErr != nil || renderErr != nil || fixErr != nil {
		t.Fatal(server.Requests.Load(), diffErr, matrixErr, renderErr, fixErr)
	}
	if reasons := reasonsOf(before); strings.Count(reasons, "crdpolicy fetch") != 5 {
		t.Errorf("before a fetch:\n%s", reasons)
	}

	options.Fetch = true
	after := eval(t, options)
	if after.Summary.Judged != 5 || len(after.Unchecked) > 0 || len(after.Violations) != 1 || after.Violations[0].Path != "size" {
		t.Errorf("%+v\n%+v\n%s", after.Summary, after.Violations, reasonsOf(after))
	}
}

func TestAWellKnownKindNamesItsCRDs(t *testing.T) {
	enter(t, "-- a.yaml --\n{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}}")
	gaps := eval(t, evaluator.Options{Targets: []string{"1.34"}, Paths: []string{"."}}).Unchecked
	if len(gaps) != 1 || !strings.Contains(gaps[0].CRDSource, "argo-rollouts//manifests/crds?ref=") {
		t.Errorf("got %+v", gaps)
	}
}
