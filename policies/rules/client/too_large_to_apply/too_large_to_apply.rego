# METADATA
# title: The object is too large for plain kubectl apply
# description: |
#   `kubectl apply` keeps a copy of the whole object in an annotation, and a server takes at most 256 KiB of annotations.
#   Server-side apply, `kubectl create` and Helm keep no such copy. Large CRDs are the usual case.
#   It is an error for an object that kubectl or Argo CD applies client-side.
# custom:
#   effect: client
#   severity: warning
#   triggers:
#     - apiextensions.CustomResourceDefinition.spec>100000
#     - core.ConfigMap.data>100000
#     - core.ConfigMap.binaryData>100000
#     - core.Secret.data>100000
#     - core.Secret.stringData>100000
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     a: &a
#                       type: string
#                       description: >-
#                         This text stands for the long descriptions that a generator copies from the types of Kubernetes
#                         into every place that embeds a pod template. They are most of a large CRD, and the aliases below
#                         repeat this one 853 times. Without them, or with shorter ones, such a CRD often fits again:
#                         controller-gen has the option crd:maxDescLen for that.
#                     b: &b {type: object, properties: {a: *a, b: *a, c: *a, d: *a}}
#                     c: &c {type: object, properties: {a: *b, b: *b, c: *b, d: *b}}
#                     d: &d {type: object, properties: {a: *c, b: *c, c: *c, d: *c}}
#       -             e: &e {type: object, properties: {a: *d, b: *d, c: *d, d: *d}}
#       -             f: {type: object, properties: {a: *e, b: *e}}
package lib.crdpolicy.rules.client.too_large_to_apply

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host

findings contains finding if {
	host.object.kind in {"CustomResourceDefinition", "ConfigMap", "Secret"}
	api.record.state == "served"
	host.operation != "existing"
	not regex.match(`(ServerSideApply|Replace)=true`, _sync_options)
	_severity
	size := count(json.marshal(json.remove(host.object, [["metadata", "annotations", _last_applied]])))
	size + count(_last_applied) > 262144
	finding := {
		"path": [],
		"severity": _severity,
		"message": sprintf("as JSON it has %d KiB, and kubectl apply must fit a copy in 256 KiB of annotations", [ceil(size / 1024)]),
		"fix": "use kubectl apply --server-side, or in Argo CD the sync option ServerSideApply=true",
	}
}

_severity := "error" if {
	host.method == "client"
	host.keeps_copy
} else := "warning" if {
	not host.method_stated
}

_last_applied := "kubectl.kubernetes.io/last-applied-configuration"

_sync_options := object.get(host.object, ["metadata", "annotations", "argocd.argoproj.io/sync-options"], "")
