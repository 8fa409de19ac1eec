# METADATA
# title: The huge pages cannot be granted
# description: |
#   A container with huge pages also needs CPU or memory. From 1.21 the amount is a whole number of pages, and before 1.19 a
#   pod uses one page size.
# custom:
#   effect: rejected
#   triggers:
#   - 'core.ContainerResources.limits~^hugepages'
#   - 'core.ContainerResources.requests~^hugepages'
#   - 'core.PodResources.limits~^hugepages'
#   - 'core.PodResources.requests~^hugepages'
#   - 'core.EmptyDirVolumeSource.medium~^HugePages'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#             resources:
#               limits:
#                 hugepages-2Mi: 64Mi
#       +         memory: 1Gi
package lib.crdpolicy.rules.pod.huge_pages

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit

findings contains gates.refused(use.path, "huge pages", "HugePages") if {
	not host.target.gates.HugePages
	some use in _uses
}

findings contains gates.refused(array.concat(path, ["medium"]), "huge pages", "HugePages") if {
	not host.target.gates.HugePages
	some [path, volume] in visit.nodes["core.EmptyDirVolumeSource"]
	volume.medium == "HugePages"
}

findings contains finding if {
	host.target.gates.HugePages
	some use in _uses
	not use.with_compute
	not _inherits_compute(use)
	finding := {"path": use.path, "message": "huge pages need cpu or memory beside them", "fix": "add a memory limit"}
}

findings contains finding if {
	host.target.behaviours.whole_huge_pages
	some use in _uses
	not _whole_pages(use)
	finding := {
		"path": use.path,
		"message": sprintf("%s is not a whole number of pages of %s", [quantity.text(use.amount), use.size]),
		"fix": "use a multiple of the page size",
	}
}

findings contains gates.refused(use.path, "a second size of huge pages in one pod", "HugePageStorageMediumSize") if {
	host.target.gates.HugePages
	not host.target.gates.HugePageStorageMediumSize
	host.object.kind == "Pod"
	ordinary := {candidate | some candidate in _uses; not pods.in_init_container(candidate.path)}
	first := min({candidate.size | some candidate in ordinary})
	some use in ordinary
	use.size != first
}

_uses contains use if {
	some family in ["core.ContainerResources", "core.PodResources"]
	some [path, resources] in visit.nodes[family]
	names := {name | some side in ["limits", "requests"]; some name, _ in resources[side]}
	some side in ["limits", "requests"]
	some name, amount in resources[side]
	startswith(name, "hugepages-")
	use := {
		"path": array.concat(path, [side, name]),
		"size": trim_prefix(name, "hugepages-"),
		"amount": amount,
		"with_compute": (names & {"cpu", "memory"}) != set(),
	}
}

# A Pod's own requests are filled in from its containers'.
_inherits_compute(use) if {
	host.object.kind == "Pod"
	use.path[1] == "resources"
	some container in pods.containers(host.object.spec)
	some amounts in container.resources
	object.keys(amounts) & {"cpu", "memory"} != set()
}

_whole_pages(use) if ceil(quantity.amount(use.amount)) % quantity.amount(use.size) == 0
