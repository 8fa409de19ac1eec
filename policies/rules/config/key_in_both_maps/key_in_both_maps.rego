# METADATA
# title: A ConfigMap has one key in data and binaryData
# description: |
#   The two maps become files in one folder, so they cannot share a key.
# custom:
#   effect: rejected
#   triggers: [core.ConfigMap.binaryData]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: site}
#         data: {logo: none}
#       - binaryData: {logo: R0lG}
#       + binaryData: {logo.gif: R0lG}
package lib.crdpolicy.rules.config.key_in_both_maps

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["binaryData", key], sprintf("data also has the key %s", [words.quote(key)]), "rename one") if {
	some [path, map] in visit.nodes["core.ConfigMap"]
	some key in (object.keys(map.binaryData) & object.keys(map.data))
}
