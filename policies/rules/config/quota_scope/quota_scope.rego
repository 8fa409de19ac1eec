# METADATA
# title: A quota's scope does not suit it
# description: |
#   A scope narrows a quota to some pods or claims, so the quota can limit only what those have. Opposite scopes match
#   nothing together. Only `PriorityClass` and `VolumeAttributesClass` have values to select by.
# custom:
#   effect: rejected
#   triggers: [core.ResourceQuotaSpec.scopes, core.ResourceQuotaSpec.scopeSelector]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ResourceQuota
#         metadata: {name: team}
#         spec:
#           scopes: [BestEffort]
#       -   hard: {pods: 10, cpu: 4}
#       +   hard: {pods: 10}
package lib.crdpolicy.rules.config.quota_scope

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["hard", name], message, "move it to a quota without that scope") if {
	some [path, quota] in visit.nodes["core.ResourceQuotaSpec"]
	some scopes in _scope_lists(quota)
	some scope in scopes
	allowed := host.target.tables.quota_scopes[scope]
	some name in object.keys(quota.hard)
	not contains(name, "/")
	not name in allowed
	message := sprintf("a quota of scope %s cannot limit %s", [scope, words.quote(name)])
}

findings contains shape.fault(path, [key], sprintf("the scopes %s exclude each other", [words.all_of(pair)]), "keep one") if {
	some [path, quota] in visit.nodes["core.ResourceQuotaSpec"]
	some key, scopes in _scope_lists(quota)
	some pair in [{"BestEffort", "NotBestEffort"}, {"Terminating", "NotTerminating"}]
	pair & scopes == pair
}

findings contains _requirement(path, requirement) if {
	some [path, requirement] in visit.nodes["core.ScopedResourceSelectorRequirement"]
}

_scope_lists(quota) := {
	"scopes": {scope | some scope in quota.scopes},
	"scopeSelector": {requirement.scopeName | some requirement in quota.scopeSelector.matchExpressions},
}

_requirement(path, requirement) := shape.fault(path, ["operator"], message, "use Exists") if {
	not requirement.scopeName in {"PriorityClass", "VolumeAttributesClass"}
	requirement.operator in {"In", "NotIn", "DoesNotExist"}
	message := sprintf("the scope %s takes only the operator Exists", [requirement.scopeName])
} else := shape.operands(path, requirement)
