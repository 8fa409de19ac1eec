# METADATA
# title: The value is not one of those allowed
# description: |
#   The field takes a fixed set of values, and case matters. Some values arrive in a later release.
# custom:
#   effect: rejected
#   triggers: [fault.enum]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#       -   type: Nodeport
#       +   type: NodePort
#           ports: [{port: 80}]
package lib.crdpolicy.rules.field.unsupported_value

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.host
import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union({"path": fault.path}, _explain(fault, tree.field(fault))) if {
	some fault in visit.faults.enum
}

_explain(fault, field) := object.union(words.span(span), {
	"message": sprintf("%s does not take %s %s%s", [host.target.title, fault.field, fault.value, _arrival(span)]),
	"fix": sprintf("use %s", [words.either(_named(field.enum))]),
}) if {
	span := field.enumElsewhere[fault.value]
} else := {
	"message": sprintf("%s must be %s, not %s", [fields.name(fault), allowed, words.quote(fault.value)]),
	"fix": _fix(fault.value, field.enum),
} if {
	allowed := words.either(_named(field.enum))
}

_named(enum) := [value | some value in enum; value != ""]

_arrival(span) := sprintf("; the last release that does is %s", [span.until]) if {
	span.until
} else := sprintf("; it arrives in %s", [span.since]) if {
	span.since
} else := ""

_fix(value, enum) := sprintf("write %s", [meant]) if {
	meant := spelling.nearest(value, enum)
} else := "use one of those values"
