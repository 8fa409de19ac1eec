package helm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// newestPatch stands for the newest patch of a minor: it meets every lower bound that the real one meets.
const newestPatch = 99

// Cluster is what a chart can learn of where it is installed.
type Cluster struct {
	// Version is as the server reports it: "v1.30.4-eks-a737599".
	Version string
	// APIs holds each both as "group/version" and as "group/version/Kind".
	APIs []string
}

// ClusterOf describes the target as Helm would discover it, with more APIs.
func ClusterOf(on *target.Target, more []string) Cluster {
	served := map[string]bool{}
	for apiVersion, kinds := range on.APIs {
		for kind, api := range kinds {
			if api.State == target.Served {
				served[apiVersion], served[apiVersion+"/"+kind] = true, true
			}
		}
	}
	for _, api := range more {
		served[api] = true
		if last := strings.LastIndexByte(api, '/'); strings.Count(api, "/") == 2 {
			served[api[:last]] = true
		}
	}

	patch := newestPatch
	if on.Patch != nil {
		patch = *on.Patch
	}
	return Cluster{Version: fmt.Sprintf("v1.%d.%d%s", on.Minor, patch, on.Vendor), APIs: slices.Sorted(maps.Keys(served))}
}

func (c Cluster) capabilities() *common.Capabilities {
	release, suffix, _ := strings.Cut(strings.TrimPrefix(c.Version, "v1."), "-")
	minor, _, _ := strings.Cut(release, ".")
	if suffix != "" {
		minor += "+" // A server says so of any version past a release's own tag.
	}
	return &common.Capabilities{
		KubeVersion: common.KubeVersion{Version: c.Version, Major: "1", Minor: minor},
		APIVersions: c.APIs,
		HelmVersion: common.DefaultCapabilities.HelmVersion,
	}
}
