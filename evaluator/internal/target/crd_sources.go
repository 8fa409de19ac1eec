package target

import (
	"slices"
	"strings"
)

// crdSources says where well-known projects keep their CRDs. Each path was read at its tag.
var crdSources = []struct {
	groups []string
	// kinds is set where projects share a group.
	kinds   []string
	address string
}{
	{[]string{"cert-manager.io", "acme.cert-manager.io"}, nil, "https://github.com/cert-manager/cert-manager//deploy/crds?ref=v1.21.3"},
	{[]string{"gateway.networking.k8s.io"}, nil, "https://github.com/kubernetes-sigs/gateway-api//config/crd/standard?ref=v1.7.1"},
	{[]string{"source.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io", "notification.toolkit.fluxcd.io", "image.toolkit.fluxcd.io", "source.extensions.fluxcd.io"}, nil, "https://github.com/fluxcd/flux2//manifests/crds?ref=v2.9.5"},
	{[]string{"argoproj.io"}, []string{"Application", "ApplicationSet", "AppProject"}, "https://github.com/argoproj/argo-cd//manifests/crds?ref=v3.6.7"},
	{[]string{"argoproj.io"}, []string{"Rollout", "AnalysisRun", "AnalysisTemplate", "ClusterAnalysisTemplate", "Experiment"}, "https://github.com/argoproj/argo-rollouts//manifests/crds?ref=v1.11.0"},
	{[]string{"external-secrets.io", "generators.external-secrets.io"}, nil, "https://github.com/external-secrets/external-secrets//deploy/crds/bundle.yaml?ref=v1.3.2"},
	{[]string{"monitoring.coreos.com"}, nil, "https://github.com/prometheus-operator/prometheus-operator//example/prometheus-operator-crd?ref=v0.95.2"},
	{[]string{"networking.istio.io", "security.istio.io", "telemetry.istio.io", "extensions.istio.io"}, nil, "https://github.com/istio/api//kubernetes/customresourcedefinitions.gen.yaml?ref=v1.32.2"},
	{[]string{"cilium.io"}, nil, "https://github.com/cilium/cilium//pkg/k8s/apis/cilium.io/client/crds?ref=v1.20.5"},
	{[]string{"keda.sh", "eventing.keda.sh"}, nil, "https://github.com/kedacore/keda//config/crd/bases?ref=v2.21.2"},
	{[]string{"apiextensions.crossplane.io", "ops.crossplane.io", "pkg.crossplane.io", "protection.crossplane.io"}, nil, "https://github.com/crossplane/crossplane//cluster/crds?ref=v2.4.3"},
	{[]string{"postgresql.cnpg.io"}, nil, "https://github.com/cloudnative-pg/cloudnative-pg//config/crd/bases?ref=v1.31.0"},
}

// CRDSource gives the address of a well-known kind's CRD, or "".
func CRDSource(apiVersion, kind string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	for _, source := range crdSources {
		if slices.Contains(source.groups, group) && (source.kinds == nil || slices.Contains(source.kinds, kind)) {
			return source.address
		}
	}
	return ""
}
