# METADATA
# description: |
#   The pod that an object holds, whatever its kind. No kind holds two, so a rule may pair
#   the node of core.PodSpec with the nodes of any family that is found inside it.
package lib.crdpolicy.pods

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

# METADATA
# scope: document
# description: |
#   [path, value] of what has the pod's metadata and spec: a Pod, or a template.
#   This includes a StatefulSet's template in the releases that do not validate its spec.
templates contains node if some node in visit.nodes["core.Pod"]

templates contains node if some node in visit.nodes["core.PodTemplateSpec"]

templates contains node if some node in visit.nodes["apps.StatefulSetTemplate"]

# METADATA
# description: The pod's annotations in Kubernetes' own domains, each as {path, key, value, spec}.
annotations contains annotation if {
	some [path, template] in templates
	some key, value in template.metadata.annotations
	contains(key, "kubernetes.io/")
	annotation := {
		"path": array.concat(path, ["metadata", "annotations", key]),
		"key": key,
		"value": concat("", [value | value != null]),
		"spec": object.get(template, "spec", {}),
	}
}

# METADATA
# description: The ordinary and init containers of a pod spec.
containers(spec) := array.concat(object.get(spec, "containers", []), object.get(spec, "initContainers", []))

# METADATA
# description: The names of those containers.
container_names(spec) := {container.name | some container in containers(spec)}

# METADATA
# description: Whether the path leads to or into an init container.
in_init_container(path) if "initContainers" in path

# METADATA
# description: Whether an init container keeps running beside the others.
is_sidecar(container) if {
	container.restartPolicy == "Always"
	host.target.gates.SidecarContainers
}
