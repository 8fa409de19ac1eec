package lib.crdpolicy.pods_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

test_annotations_of_every_holder if {
	template := {"metadata": {"annotations": {"a.kubernetes.io/b": null, "example.com/c": "d"}}}
	every family in ["core.Pod", "core.PodTemplateSpec", "apps.StatefulSetTemplate"] {
		found := pods.annotations with visit.nodes as {family: {[["t"], template]}}
		found == {{"path": ["t", "metadata", "annotations", "a.kubernetes.io/b"], "key": "a.kubernetes.io/b", "value": "", "spec": {}}}
	}
}

test_names_of_both_sorts if {
	pods.container_names({"containers": [{"name": "a"}, null], "initContainers": [{"name": "b"}]}) == {"a", "b"}
}

test_a_sidecar_needs_its_gate if {
	pods.is_sidecar({"restartPolicy": "Always"}) with host.target as {"gates": {"SidecarContainers": true}}
	not pods.is_sidecar({"restartPolicy": "Always"}) with host.target as {"gates": {}}
}
