# METADATA
# title: The text has the wrong syntax
# description: |
#   Names, label keys and values, and many other strings have a syntax and a greatest length.
# custom:
#   effect: rejected
#   triggers: [fault.format, fault.key-format]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata:
#           name: settings
#       -   labels: {chart: web-1.0+build}
#       +   labels: {chart: web-1.0_build}
package lib.crdpolicy.rules.field.invalid_format

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.host
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(fault, fields.name(fault), tree.field(fault).format) if {
	some fault in visit.faults.format
}

findings contains _finding(fault, sprintf("the %s key", [fault.field]), tree.field(fault).keyFormat) if {
	some fault in visit.faults["key-format"]
}

_finding(fault, subject, name) := {
	"path": fault.path,
	"message": sprintf("%s has %d characters; the limit is %d", [subject, count(fault.value), limit]),
	"fix": "shorten it",
} if {
	limit := host.target.formats[name].maxLength
	count(fault.value) > limit
} else := {
	"path": fault.path,
	"message": sprintf("%s %s is not valid", [subject, words.quote(fault.value)]),
	"fix": sprintf("it must %s", [host.target.formats[name].must]),
}
