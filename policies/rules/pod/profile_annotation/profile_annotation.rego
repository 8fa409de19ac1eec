# METADATA
# title: A seccomp or AppArmor annotation is invalid
# description: |
#   The server checks these annotations even where it no longer acts on them. They must name a profile, agree with the field
#   that replaces them and, for AppArmor, name a container of the pod.
# custom:
#   effect: rejected
#   triggers: ['core.PodTemplateMeta.annotations~seccomp|apparmor', 'meta.ObjectMeta.annotations~seccomp|apparmor']
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         spec:
#           containers: [{name: web, image: nginx}]
#         metadata:
#           name: web
#           annotations:
#       -     container.apparmor.security.beta.kubernetes.io/nginx: runtime/default
#       +     container.apparmor.security.beta.kubernetes.io/web: runtime/default
package lib.crdpolicy.rules.pod.profile_annotation

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.words

findings contains object.union(_seccomp_fault(annotation, name), {"path": annotation.path}) if {
	some annotation in pods.annotations
	[[_, name]] := regex.find_all_string_submatch_n(_seccomp_key, annotation.key, 1)
}

findings contains object.union(_apparmor_fault(annotation, name), {"path": annotation.path}) if {
	some annotation in pods.annotations
	["container.apparmor.security.beta.kubernetes.io", name] = split(annotation.key, "/")
}

_seccomp_key := `^(?:seccomp\.security\.alpha\.kubernetes\.io/pod|container\.seccomp\.security\.alpha\.kubernetes\.io/(.*))$`

_seccomp_fault(annotation, name) := {
	"message": sprintf("%s is not a seccomp profile", [words.quote(annotation.value)]),
	"fix": sprintf("use %s, unconfined, or localhost/ and a relative path", [_seccomp_defaults[0]]),
} if {
	not _is_seccomp_profile(annotation.value)
} else := _disagreement("seccompProfile") if {
	some holder in _holders(annotation.spec, name)
	replace(annotation.value, "docker/default", "runtime/default") != _spelling(holder.securityContext.seccompProfile)
}

_seccomp_defaults := ["runtime/default", "docker/default"] if {
	host.target.behaviours.runtime_default_seccomp_annotation
} else := ["docker/default"]

_is_seccomp_profile("unconfined")

_is_seccomp_profile(value) if value in _seccomp_defaults

_is_seccomp_profile(value) if {
	startswith(value, "localhost/")
	not regex.match(`^localhost//|/\.\.(/|$)`, value)
}

_apparmor_fault(annotation, name) := {
	"message": sprintf("the pod has no container named %s", [words.quote(name)]),
	"fix": "end the key with the name of one of its containers",
} if {
	not name in pods.container_names(annotation.spec)
} else := {
	"message": sprintf("%s is not an AppArmor profile", [words.quote(annotation.value)]),
	"fix": "use runtime/default, unconfined, or localhost/ and a name",
} if {
	not regex.match(`^(|runtime/default|unconfined|localhost/.*)$`, annotation.value)
} else := _disagreement("appArmorProfile") if {
	some container in _holders(annotation.spec, name)
	annotation.value != _spelling(_apparmor_profile(container, annotation.spec))
}

# In a Pod the annotation fills the container's missing field, so the pod's own does not apply.
_apparmor_profile(container, spec) := own if {
	own := container.securityContext.appArmorProfile
} else := spec.securityContext.appArmorProfile if {
	host.object.kind != "Pod"
}

_holders(spec, name) := [spec] if {
	name == ""
} else := [container | some container in pods.containers(spec); container.name == name]

_spelling(profile) := concat("/", ["localhost", profile.localhostProfile]) if {
	profile.type == "Localhost"
} else := {"RuntimeDefault": "runtime/default", "Unconfined": "unconfined"}[profile.type]

_disagreement(field) := {"message": sprintf("the annotation differs from the field %s", [field]), "fix": "remove the annotation"}
