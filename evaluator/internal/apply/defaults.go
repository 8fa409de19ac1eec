package apply

import (
	"encoding/base64"
	"math"
	"regexp"
	"sync"
)

// conditionalDefaults holds, by type, the defaults that depend on other fields. The table "defaults" has the rest.
var conditionalDefaults = map[string]func(*Model, object){
	"core.Container":          func(_ *Model, o object) { fill(o, "imagePullPolicy", pullPolicy(o["image"])) },
	"core.EphemeralContainer": func(_ *Model, o object) { fill(o, "imagePullPolicy", pullPolicy(o["image"])) },
	"core.ImageVolumeSource":  func(_ *Model, o object) { fill(o, "pullPolicy", pullPolicy(o["reference"])) },
	"core.Volume": func(_ *Model, o object) {
		if len(o) == 1 {
			o["emptyDir"] = object{}
		}
	},
	"core.PodSpec":                   defaultPodSpec,
	"core.Pod":                       defaultPod,
	"core.Secret":                    defaultSecret,
	"core.ServiceSpec":               defaultService,
	"core.ReplicationControllerSpec": func(_ *Model, o object) { fill(o, "selector", at(o, "template", "metadata")["labels"]) },
	"apps.DeploymentSpec":            defaultSelector,
	"apps.DaemonSetSpec":             defaultSelector,
	"apps.ReplicaSetSpec":            defaultSelector,
	"apps.StatefulSetSpec":           defaultStatefulSet,
	"apps.DeploymentStrategy":        defaultRollingUpdate,
	"apps.DaemonSetUpdateStrategy":   defaultRollingUpdate,
	"batch.Job":                      defaultJob,
	"resource.ExactDeviceRequest":    defaultDeviceCount,
	"resource.DeviceSubRequest":      defaultDeviceCount,
	"resource.DeviceRequest":         defaultDeviceCount,
}

var wellFormedImage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\w.-]+(:\d+)?/)?[a-z0-9]+([._/-]+[a-z0-9]+)*(:latest(@.+)?)?$`)
})

// pullPolicy is Always for the tag latest, which a reference that parses has unless it names a tag or digest.
func pullPolicy(image any) string {
	if name, _ := image.(string); wellFormedImage().MatchString(name) {
		return "Always"
	}
	return "IfNotPresent"
}

func defaultPodSpec(m *Model, spec object) {
	// The two are one field.
	if fill(spec, "serviceAccountName", spec["serviceAccount"]); spec["serviceAccountName"] != nil {
		spec["serviceAccount"] = spec["serviceAccountName"]
	}
	if seconds, _ := spec["terminationGracePeriodSeconds"].(int64); seconds < 0 && m.target.Minor >= 22 {
		spec["terminationGracePeriodSeconds"] = int64(1)
	}
	if m.target.Behaviours["template_host_ports"] {
		defaultHostPorts(spec)
	}
}

func containersOf(spec object) []object {
	return append(itemsOf(spec["initContainers"]), itemsOf(spec["containers"])...)
}

func defaultHostPorts(spec object) {
	for _, container := range containersOf(spec) {
		for _, port := range itemsOf(container["ports"]) {
			if spec["hostNetwork"] == true {
				fill(port, "hostPort", port["containerPort"])
			}
		}
	}
}

func defaultPod(_ *Model, pod object) {
	spec := made(pod, "spec")
	if spec["enableServiceLinks"] == nil {
		spec["enableServiceLinks"] = true
	}
	defaultHostPorts(spec)
	for _, container := range containersOf(spec) {
		for name, limit := range at(container, "resources", "limits") {
			fill(made(container, "resources", "requests"), name, limit)
		}
	}
}

func defaultSecret(_ *Model, secret object) {
	for key, value := range at(secret, "stringData") {
		text, _ := value.(string)
		made(secret, "data")[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	delete(secret, "stringData")
}

func defaultService(_ *Model, spec object) {
	if spec["sessionAffinity"] == "None" {
		delete(spec, "sessionAffinityConfig")
	} else {
		fill(made(spec, "sessionAffinityConfig", "clientIP"), "timeoutSeconds", int64(10800))
	}
	for _, port := range itemsOf(spec["ports"]) {
		if port["targetPort"] == int64(0) || port["targetPort"] == "" {
			port["targetPort"] = port["port"]
		}
	}
	if spec["type"] == "NodePort" || spec["type"] == "LoadBalancer" {
		fill(spec, "externalTrafficPolicy", "Cluster")
	}
	if spec["type"] == "LoadBalancer" {
		fill(spec, "allocateLoadBalancerNodePorts", true)
	}
}

// defaultSelector matters only in the first API versions. Later ones require the field.
func defaultSelector(_ *Model, spec object) {
	if labels := at(spec, "template", "metadata")["labels"]; labels != nil {
		fill(spec, "selector", object{"matchLabels": labels})
	}
}

func defaultStatefulSet(m *Model, spec object) {
	defaultSelector(m, spec)
	if strategy := made(spec, "updateStrategy"); strategy["type"] == nil {
		strategy["type"] = "RollingUpdate"
		made(strategy, "rollingUpdate")
	}
	for _, claim := range itemsOf(spec["volumeClaimTemplates"]) {
		delete(claim, "apiVersion")
		delete(claim, "kind")
		fill(made(claim, "status"), "phase", "Pending")
	}
}

func defaultRollingUpdate(_ *Model, strategy object) {
	if strategy["type"] == "RollingUpdate" {
		made(strategy, "rollingUpdate")
	}
}

func defaultJob(_ *Model, job object) {
	spec := made(job, "spec")
	if spec["parallelism"] == nil {
		fill(spec, "completions", int64(1))
	}
	fill(spec, "parallelism", int64(1))
	fill(spec, "completionMode", "NonIndexed")
	fill(spec, "suspend", false)
	if spec["backoffLimitPerIndex"] != nil {
		fill(spec, "backoffLimit", int64(math.MaxInt32))
	}
	fill(spec, "backoffLimit", int64(6))
	if spec["podFailurePolicy"] != nil {
		fill(spec, "podReplacementPolicy", "Failed")
	}
	fill(spec, "podReplacementPolicy", "TerminatingOrFailed")
}

func defaultDeviceCount(_ *Model, request object) {
	if name, _ := request["deviceClassName"].(string); name == "" {
		return
	}
	if fill(request, "allocationMode", "ExactCount"); request["allocationMode"] == "ExactCount" {
		fill(request, "count", int64(1))
	}
}
