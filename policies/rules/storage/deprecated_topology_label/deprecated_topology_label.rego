# METADATA
# title: A StorageClass selects by a deprecated node label
# description: |
#   Newer nodes may not carry the label, and then no volume can be provisioned for them.
# custom:
#   effect: deprecated
#   triggers:
#     - 'core.TopologySelectorLabelRequirement.key~beta'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: storage.k8s.io/v1
#         kind: StorageClass
#         metadata: {name: fast}
#         provisioner: disk.example.com
#         allowedTopologies:
#         - matchLabelExpressions:
#       -   - {key: failure-domain.beta.kubernetes.io/zone, values: [a]}
#       +   - {key: topology.kubernetes.io/zone, values: [a]}
package lib.crdpolicy.rules.storage.deprecated_topology_label

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["key"], message, sprintf("use %s", [label.replacement])) if {
	some [path, requirement] in visit.nodes["core.TopologySelectorLabelRequirement"]
	label := host.target.tables.deprecated_node_labels[requirement.key]
	message := sprintf("the label %s is deprecated since %s", [requirement.key, label.since])
}
