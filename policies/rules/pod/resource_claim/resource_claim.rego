# METADATA
# title: A resource claim is undeclared, repeated or without one source
# description: |
#   A container uses claims that the pod lists under `resourceClaims`, each once. Each of those names a claim or a template.
# custom:
#   effect: rejected
#   triggers: [core.PodResourceClaim, core.ResourceClaim]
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
#               claims: [{name: gpu}]
#       +   resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
package lib.crdpolicy.rules.pod.resource_claim

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains choice.finding(path, "the claim", given, _sources) if {
	some [path, claim] in visit.nodes["core.PodResourceClaim"]
	given := object.keys(object.get(claim, "source", claim)) - {"name"}
	count(given) != 1
}

findings contains finding if {
	declared := {claim.name | some [_, claim] in visit.nodes["core.PodResourceClaim"]}
	some [path, resources] in visit.nodes["core.ContainerResources"]
	some index, claim in resources.claims
	not claim.name in (declared | {""})
	finding := {
		"path": array.concat(path, ["claims", index, "name"]),
		"message": sprintf("the pod has no resource claim named %s", [words.quote(claim.name)]),
		"fix": "add it under resourceClaims",
	}
}

findings contains finding if {
	some [path, resources] in visit.nodes["core.ContainerResources"]
	some index, claim in resources.claims
	some earlier in array.slice(resources.claims, 0, index)
	earlier.name == claim.name

	# A claim without a request stands for all of its requests.
	count({object.get(earlier, "request", ""), object.get(claim, "request", "")} - {""}) < 2
	finding := {
		"path": array.concat(path, ["claims", index]),
		"message": sprintf("the container already uses the claim %s", [words.quote(claim.name)]),
		"fix": "remove one of the two",
	}
}

_sources := ["resourceClaimName", "resourceClaimTemplateName"]
