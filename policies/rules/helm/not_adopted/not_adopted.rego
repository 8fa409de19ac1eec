# METADATA
# title: Helm does not take over an object that is not its release's
# description: |
#   An install or upgrade fails on an object that exists without the label and annotations of that very release.
# custom:
#   effect: client
#   needs: facts
#   operations: [update]
#   triggers: [facts.delivery]
#   example:
#     target: k8s-1.34
#     before: |
#       -- settings.yaml --
#       {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
#     diff: |2
#         -- web/Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#       - -- web/templates/settings.yaml --
#       + -- settings.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
package lib.crdpolicy.rules.helm.not_adopted

import data.lib.crdpolicy.host

findings contains finding if {
	host.facts.delivery.takes_over
	not _was_helms
	finding := {
		"path": ["metadata", "name"],
		"message": sprintf("it exists already and is not part of %s, so Helm refuses to go on", [host.facts.delivery.owner]),
		"fix": concat(" ", [
			"pass --take-ownership to Helm, or first give the object the label app.kubernetes.io/managed-by: Helm",
			"and the annotations meta.helm.sh/release-name and meta.helm.sh/release-namespace",
		]),
	}
}

# The old side is the output of Helm, or was read from a cluster or prepared for adoption.
_was_helms if {
	host.facts.delivery.old.tool == ""
	host.facts.delivery.old.rendered
}

_was_helms if {
	host.facts.delivery.old.tool != "helm"
	host.old.metadata.labels["app.kubernetes.io/managed-by"] == "Helm"
}
