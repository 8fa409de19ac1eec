# METADATA
# title: A profile's type and localhostProfile disagree
# description: |
#   A seccomp or AppArmor profile of type Localhost names its `localhostProfile`, and no other type does.
# custom:
#   effect: rejected
#   triggers: ['core.SeccompProfile.type~^Localhost$', core.SeccompProfile.localhostProfile, core.AppArmorProfile]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           securityContext:
#             seccompProfile:
#               type: Localhost
#       +       localhostProfile: profiles/web.json
package lib.crdpolicy.rules.pod.localhost_profile

import data.lib.crdpolicy.visit

findings contains _finding(array.concat(path, ["localhostProfile"]), profile) if some [path, profile] in visit.nodes["core.SeccompProfile"]

findings contains _finding(array.concat(path, ["localhostProfile"]), profile) if some [path, profile] in visit.nodes["core.AppArmorProfile"]

_finding(path, profile) := {"path": path, "message": "type Localhost needs a localhostProfile", "fix": "name the profile"} if {
	profile.type == "Localhost"
	not profile.localhostProfile
} else := {"path": path, "message": "localhostProfile needs type Localhost", "fix": "remove it, or change the type"} if {
	profile.type != "Localhost"
	profile.localhostProfile
}
