# METADATA
# title: The Template cannot be processed
# description: |
#   A parameter's value is a string, even where `${{NAME}}` later reads it as a number or a boolean. Its name is a word, and
#   its only generator is `expression`.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: openshift-4.22
#     diff: |2
#         apiVersion: template.openshift.io/v1
#         kind: Template
#         metadata: {name: shop}
#         parameters:
#         - name: SECURE
#       -   value: true
#       +   value: "true"
#         objects:
#         - {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {secure: "${SECURE}"}}
package lib.crdpolicy.rules.openshift.template

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "template"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix(problem.detail)}
}

_fix(detail) := "put it in quotes" if {
	contains(detail, "must be a string")
} else := "correct it"
