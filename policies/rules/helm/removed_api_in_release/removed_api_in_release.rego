# METADATA
# title: The old release has an API that the target has lost
# description: |
#   An upgrade reads the manifests of the release as Helm stored them, and fails on a kind that the server no longer serves.
# custom:
#   effect: client
#   needs: facts
#   operations: [update, delete]
#   triggers: [facts.delivery]
#   example:
#     target: k8s-1.34
#     before: |
#       -- Chart.yaml --
#       {apiVersion: v2, name: web, version: 1.0.0}
#       -- templates/budget.yaml --
#       apiVersion: policy/v1beta1
#       kind: PodDisruptionBudget
#       metadata: {name: web}
#       spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#         -- templates/budget.yaml --
#       - apiVersion: policy/v1
#       + apiVersion: policy/v1beta1
#         kind: PodDisruptionBudget
#         metadata: {name: web}
#         spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
package lib.crdpolicy.rules.helm.removed_api_in_release

import data.lib.crdpolicy.host

findings contains finding if {
	host.target.apis[_stored.apiVersion][_stored.kind].state == "removed"
	finding := {
		"path": ["apiVersion"],
		"message": sprintf(
			"the old release has it as %s, which %s does not serve, so Helm cannot upgrade",
			[_stored.apiVersion, host.target.title],
		),
		"fix": "upgrade the release before the cluster, or mend its record with the mapkubeapis plugin",
	}
}

_stored := host.old if {
	host.facts.delivery.upgrade
	host.facts.delivery.old.tool == "helm"
	not host.facts.delivery.old.in_crds
	host.old.apiVersion != host.object.apiVersion
}

_stored := host.object if {
	host.operation == "delete"
	host.facts.delivery.tool == "helm"
}
