# METADATA
# title: The field is deprecated
# description: |
#   The release still takes the field, but it is on its way out, or already has no effect.
# custom:
#   effect: deprecated
#   triggers: [fault.deprecated]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           volumes:
#           - name: site
#       -     gitRepo: {repository: "https://example.com/site.git"}
#       +     emptyDir: {}
package lib.crdpolicy.rules.field.deprecated

import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit

findings contains finding if {
	some fault in visit.faults.deprecated
	notice := tree.field(fault).deprecated
	finding := {
		"path": fault.path,
		"message": sprintf("%s is deprecated since %s", [fault.field, notice.since]),
		"fix": notice.advice,
	}
}
