package target

import (
	"strings"
	"testing"
)

func one(spec string, options Options) *Target {
	return must(Resolve([]string{spec}, options))[0]
}

func TestSpellingsOfTargets(t *testing.T) {
	for spec, want := range map[string]string{
		"1.11":                 "k8s-1.11",
		"v1.11.2":              "k8s-1.11.2",
		"1.20, 1.20":           "k8s-1.20",
		"okd-3.11":             "openshift-3.11",
		"k8s-1.9..k8s-1.11":    "k8s-1.9 k8s-1.10 k8s-1.11",
		"openshift-3.11..4.1":  "openshift-3.11 openshift-4.1",
		"1.21..1.21,okd-4.22,": "k8s-1.21 openshift-4.22",
	} {
		var names []string
		for _, target := range must(Resolve([]string{spec}, Options{})) {
			names = append(names, target.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gives %s, not %s", spec, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct {
		spec    string
		options Options
		want    string
	}{
		{"1.2", Options{}, "the known ones are k8s-1.9 to k8s-1."},
		{"1.30..1.29", Options{}, "runs backwards"},
		{"1.29..openshift-4.16", Options{}, "mixes Kubernetes and OpenShift"},
		{"absent.tar.gz", Options{}, "bundle absent.tar.gz: "},
		{"resolve.go", Options{}, "not a tar.gz file"},
		{"1.28", Options{FeatureGates: "SidecarContainer=true"}, "did you mean SidecarContainers?"},
		{"1.21", Options{FeatureGates: "SidecarContainers=true"}, "only from 1.28 to 1.32"},
		{"1.28", Options{FeatureGates: "SidecarContainers"}, "must be SidecarContainers=true or"},
		{"1.28", Options{RuntimeConfig: "batch/v2alpha1=true"}, "none of the targets has batch/v2alpha1"},
		{"1.28", Options{ClientVersion: "4.15"}, "no version of kubectl"},
	} {
		if _, err := Resolve([]string{c.spec}, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %+v: got %v, want %q", c.spec, c.options, err, c.want)
		}
	}
}

func TestStatesOfAPIs(t *testing.T) {
	for _, c := range []struct {
		spec, apiVersion, kind string
		options                Options
		want                   State
	}{
		{"1.20", "batch/v1", "CronJob", Options{}, Future},
		{"1.24", "batch/v1beta1", "CronJob", Options{}, Served},
		{"1.25", "batch/v1beta1", "CronJob", Options{}, Removed},
		{"1.15", "batch/v2alpha1", "CronJob", Options{}, Off},
		{"1.15", "batch/v2alpha1", "CronJob", Options{RuntimeConfig: "batch/v2alpha1"}, Served},
		{"1.24", "batch/v1beta1", "CronJob", Options{RuntimeConfig: "api/beta=false"}, Off},
		{"openshift-3.11", "v1", "Route", Options{}, Served},
		{"openshift-4.10", "v1", "Route", Options{}, Removed},
		{"openshift-4.10", "route.openshift.io/v1", "Route", Options{}, Served},
	} {
		if got := one(c.spec, c.options).APIs[c.apiVersion][c.kind].State; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAGateDecidesOverItsField(t *testing.T) {
	gate := func(spec, gates string) string {
		return one(spec, Options{FeatureGates: gates}).Types["core.v1.PodSpec"].Fields["schedulingGates"].GatedOff
	}
	got := []string{gate("1.26", ""), gate("1.26", "PodSchedulingReadiness=true"), gate("1.27", ""), gate("1.27", "AllBeta=false")}
	if want := "PodSchedulingReadiness,,,PodSchedulingReadiness"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestPatchesAndClientsDecideOverBehaviours(t *testing.T) {
	const name = "guessed_plural"
	switch newest := one("1.11", Options{}); {
	case newest.Behaviours[name] || newest.EarlierPatches[name] != "1.11.0 to 1.11.2":
		t.Errorf("1.11 has %v and %q", newest.Behaviours[name], newest.EarlierPatches[name])
	case !one("1.11.2", Options{}).Behaviours[name] || !one("1.12", Options{ClientVersion: "v1.11.2+abc"}).Behaviours[name]:
		t.Error("kubectl 1.11.2 does not guess")
	}
}
