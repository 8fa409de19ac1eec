# METADATA
# title: A field has replaced this pod annotation
# description: |
#   Seccomp, AppArmor, sysctls and priority all began as annotations. Newer releases ignore most of them, and the pod then
#   runs without the setting.
# custom:
#   effect: deprecated
#   triggers:
#   - 'core.PodTemplateMeta.annotations~(alpha|beta)\.kubernetes\.io/'
#   - 'meta.ObjectMeta.annotations~(security|scheduler)\.(alpha|beta)\.kubernetes\.io/'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         spec:
#           containers: [{name: web, image: nginx}]
#         metadata:
#           name: web
#       -   annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}
package lib.crdpolicy.rules.pod.deprecated_annotation

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods

findings contains finding if {
	some annotation in pods.annotations
	some prefix, notice in host.target.tables.deprecated_pod_annotations
	startswith(annotation.key, prefix)
	not _has_field(annotation.spec, trim_prefix(annotation.key, prefix), notice)
	finding := {
		"path": annotation.path,
		"message": sprintf("%s is deprecated since %s%s", [annotation.key, notice.since, _fate(notice)]),
		"fix": sprintf("use %s", [notice.use]),
	}
}

# Beside its field, the annotation only serves older clusters.
_has_field(spec, "", notice) if spec.securityContext[notice.field]

_has_field(spec, name, notice) if {
	some container in pods.containers(spec)
	container.name == name
	container.securityContext[notice.field]
}

_fate(notice) := sprintf(", and has no effect from %s", [notice.ignoredFrom]) if {
	notice.ignoredFrom
} else := ""
