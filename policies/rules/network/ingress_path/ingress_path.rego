# METADATA
# title: An Ingress's path is not allowed
# description: |
#   A path starts with `/`. An `Exact` or `Prefix` path also has no empty, `.` or `..` step. Up to 1.18 any other path
#   must be a POSIX regular expression, which has no `\d` and no `(?...)`.
# custom:
#   effect: rejected
#   triggers: [networking.HTTPIngressPath]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: Ingress
#         metadata: {name: web}
#         spec:
#           rules:
#           - http:
#               paths:
#       -       - path: api
#       +       - path: /api
#                 pathType: Prefix
#                 backend: {service: {name: api, port: {number: 80}}}
package lib.crdpolicy.rules.network.ingress_path

import data.lib.crdpolicy.host
import data.lib.crdpolicy.ingresses
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["path"], sprintf("the path %s %s", [words.quote(text), fault]), fix) if {
	some [path, route] in visit.nodes["networking.HTTPIngressPath"]
	text := object.get(route, "path", "")
	[fault, fix] := _fault(text, object.get(route, "pathType", "") in {"Exact", "Prefix"})
	not ingresses.unvalidated(path)
}

# The second argument says whether the path is matched literally.
_fault(text, true) := ["does not start with /", "start it with /"] if {
	not startswith(text, "/")
} else := [sprintf("has %s, which no request's path does", [found[0]]), "write the path in its plain form"] if {
	found := regex.find_n(`//|/\.\.?(/|$)|%2[fF]`, text, 1)
}

_fault(text, false) := ["does not start with /", "start it with /"] if {
	text != ""
	not startswith(text, "/")
} else := [sprintf("is no POSIX regular expression, as %s wants", [host.target.title]), "write it without Perl's extensions"] if {
	host.target.behaviours.ingress_paths_are_regexps
	not _posix(text)
}

_posix(text) if {
	regex.is_valid(text)
	not regex.match(`\(\?|\\[dDsSwWbB]`, regex.replace(text, `\\[\\(]`, ""))
}
