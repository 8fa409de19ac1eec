package apply

import (
	"reflect"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// What stands for the values that a server makes up.
const (
	// allocatedIP is in a range for documentation, so no manifest that works has it.
	allocatedIP = "192.0.2.255"
	assignedUID = "uid-of-the-job"
)

// prepareForCreate adds what the registry's strategy does to a new object.
func (m *Model) prepareForCreate(o object) {
	spec := at(o, "spec")
	switch {
	case spec == nil:
	case o["kind"] == "Job" && spec["manualSelector"] != true:
		labels, prefix := made(spec, "template", "metadata", "labels"), ""
		fill(labels, "controller-uid", assignedUID)
		fill(labels, "job-name", at(o, "metadata")["name"])
		if m.target.Behaviours["job_prefixed_labels"] {
			prefix = "batch.kubernetes.io/"
			fill(labels, prefix+"controller-uid", assignedUID)
			fill(labels, prefix+"job-name", at(o, "metadata")["name"])
		}
		if selected := at(spec, "selector", "matchLabels"); reflect.DeepEqual(selected, labels) {
			spec["selector"] = object{}
		}
		fill(made(spec, "selector", "matchLabels"), prefix+"controller-uid", assignedUID)
	case o["kind"] == "Service" && spec["type"] != "ExternalName":
		if addresses, _ := spec["clusterIPs"].([]any); len(addresses) > 0 {
			fill(spec, "clusterIP", addresses[0])
		}
		fill(spec, "clusterIP", allocatedIP)
	case o["kind"] == "PersistentVolumeClaim" && spec["dataSource"] != nil && m.target.Gates["AnyVolumeDataSource"]:
		fill(spec, "dataSourceRef", spec["dataSource"])
	case o["kind"] == "PersistentVolumeClaim":
		fill(spec, "dataSource", spec["dataSourceRef"])
	case o["kind"] == "Pod":
		m.mergeLabelKeys(o)
	}
}

// mergeLabelKeys turns a Pod's matchLabelKeys into requirements of its selectors, as a server does once.
func (m *Model) mergeLabelKeys(pod object) {
	labels := at(pod, "metadata", "labels")
	m.structures(pod, m.typeOf(pod), func(term object, typeName string, _ *target.Type) {
		base := baseName(m.target, typeName)
		merges := base == "core.PodAffinityTerm" || base == "core.TopologySpreadConstraint" && m.target.Gates["MatchLabelKeysInPodTopologySpreadSelectorMerge"]
		selector := at(term, "labelSelector")
		for _, field := range [][2]string{{"matchLabelKeys", "In"}, {"mismatchLabelKeys", "NotIn"}} {
			keys, _ := term[field[0]].([]any)
			for _, key := range keys {
				if name, _ := key.(string); merges && selector != nil && labels[name] != nil {
					requirements, _ := selector["matchExpressions"].([]any)
					selector["matchExpressions"] = append(requirements, object{"key": name, "operator": field[1], "values": []any{labels[name]}})
				}
			}
		}
	})
}

// prepareForUpdate adds what the strategy does to an update.
func (m *Model) prepareForUpdate(result, stored object) {
	spec, old := at(result, "spec"), at(stored, "spec")
	switch {
	case spec == nil:
	case result["kind"] == "Service":
		m.prepareService(spec, old)
	case result["kind"] == "PersistentVolumeClaim" && spec["dataSource"] != nil && m.target.Gates["AnyVolumeDataSource"]:
		fill(spec, "dataSourceRef", spec["dataSource"])
	case result["kind"] == "PersistentVolumeClaim":
		fill(spec, "dataSource", spec["dataSourceRef"])
	}
}

func (m *Model) prepareService(spec, old object) {
	if m.target.Behaviours["service_keeps_allocations"] && spec["type"] != "ExternalName" {
		fill(spec, "clusterIP", old["clusterIP"])
	}
	if addresses, _ := spec["clusterIPs"].([]any); len(addresses) > 0 && spec["clusterIP"] != old["clusterIP"] && reflect.DeepEqual(addresses, old["clusterIPs"]) {
		delete(spec, "clusterIPs")
	}
	drop := func(keys ...string) {
		for _, key := range keys {
			if reflect.DeepEqual(spec[key], old[key]) {
				delete(spec, key)
			}
		}
	}
	if spec["type"] == "ClusterIP" || spec["type"] == "ExternalName" {
		drop("externalTrafficPolicy")
	}
	if !m.target.Behaviours["service_drops_by_type"] {
		return
	}
	if spec["type"] == "ExternalName" {
		drop("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
	}
	if spec["type"] != "LoadBalancer" {
		drop("allocateLoadBalancerNodePorts", "loadBalancerClass")
	}
	if spec["type"] != "LoadBalancer" || spec["externalTrafficPolicy"] != "Local" {
		drop("healthCheckNodePort")
	}
	if spec["type"] == "ClusterIP" || spec["type"] == "ExternalName" {
		for _, port := range itemsOf(spec["ports"]) {
			delete(port, "nodePort")
		}
	}
}
