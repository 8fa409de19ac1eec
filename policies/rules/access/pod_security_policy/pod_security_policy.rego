# METADATA
# title: A PodSecurityPolicy contradicts itself
# description: |
#   A capability that must be dropped cannot be allowed or added, escalation that is forbidden cannot be the default,
#   and ranges ascend. `runAsGroup` has ranges unless its rule is `RunAsAny`.
# custom:
#   effect: rejected
#   triggers: [policy.PodSecurityPolicySpec]
#   example:
#     target: k8s-1.21
#     diff: |2
#         apiVersion: policy/v1beta1
#         kind: PodSecurityPolicy
#         metadata: {name: restricted}
#         spec:
#           requiredDropCapabilities: [NET_RAW]
#       -   allowedCapabilities: [NET_RAW]
#           runAsUser: {rule: MustRunAsNonRoot}
#           seLinux: {rule: RunAsAny}
#           fsGroup: {rule: RunAsAny}
#           supplementalGroups: {rule: RunAsAny}
package lib.crdpolicy.rules.access.pod_security_policy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, [key, i], message, "remove it from one of the lists") if {
	some [path, policy] in visit.nodes["policy.PodSecurityPolicySpec"]
	shape.given(policy, "requiredDropCapabilities")
	some key in ["allowedCapabilities", "defaultAddCapabilities"]
	some i, capability in policy[key]
	_covers_a_dropped_one(key, capability, policy.requiredDropCapabilities)
	message := sprintf("%s in %s contradicts requiredDropCapabilities", [words.quote(capability), key])
}

findings contains shape.fault(path, ["defaultAllowPrivilegeEscalation"], "escalation is the default, but not allowed", "change one") if {
	some [path, policy] in visit.nodes["policy.PodSecurityPolicySpec"]
	policy.defaultAllowPrivilegeEscalation
	policy.allowPrivilegeEscalation == false
}

findings contains shape.fault(path, ["min"], "min is above max", "swap them") if {
	some [path, range] in visit.nodes["policy.IDRange"]
	range.min > object.get(range, "max", 0)
}

findings contains shape.fault(path, ["ranges"], message, "change the rule or the ranges") if {
	some [path, strategy] in visit.nodes["policy.RunAsGroupStrategyOptions"]
	message := _range_faults[[strategy.rule, object.get(strategy, "ranges", []) != []]]
}

findings contains shape.fault(["metadata"], ["annotations", key], sprintf("%s is no seccomp profile", [words.quote(name)]), fix) if {
	visit.nodes["policy.PodSecurityPolicySpec"]
	some key, names in host.object.metadata.annotations
	regex.match(`^seccomp\.security\.alpha\.kubernetes\.io/(allowedProfileNames|defaultProfileName)$`, key)
	some name in split(names, ",")
	not regex.match(`^(\*?|unconfined|(runtime|docker)/default|localhost/.*)$`, name)
	fix := "use runtime/default, unconfined or localhost/FILE, with no spaces between them"
}

_covers_a_dropped_one("allowedCapabilities", "*", _)

_covers_a_dropped_one(_, capability, dropped) if capability in dropped

# By rule, and whether there are ranges.
_range_faults := {
	["RunAsAny", true]: "the rule RunAsAny takes no ranges",
	["MustRunAs", false]: "the rule MustRunAs needs a range",
	["MayRunAs", false]: "the rule MayRunAs needs a range",
}
