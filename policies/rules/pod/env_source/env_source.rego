# METADATA
# title: A variable has no source, or several
# description: |
#   A variable has a `value` or a `valueFrom`, and `valueFrom` names exactly one source. So does each item of `envFrom`.
# custom:
#   effect: rejected
#   triggers: [core.EnvVarSource, core.EnvFromSource]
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
#             env:
#             - name: POD
#       -       value: web
#               valueFrom:
#                 fieldRef: {fieldPath: metadata.name}
package lib.crdpolicy.rules.pod.env_source

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.visit

findings contains choice.finding(path, "valueFrom", object.keys(source), _sources) if {
	some [path, source] in visit.nodes["core.EnvVarSource"]
	count(source) != 1
}

findings contains choice.several(path, "the variable", {"value", "valueFrom"}) if {
	some [path, variable] in visit.nodes["core.EnvVar"]
	variable.valueFrom
	variable.value != ""
}

findings contains choice.finding(path, "the item of envFrom", given, ["configMapRef", "secretRef"]) if {
	some [path, source] in visit.nodes["core.EnvFromSource"]
	given := object.keys(source) - {"prefix"}
	count(given) != 1
}

_sources := ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]
