# METADATA
# description: |
#   What a host hands to the rules. This is the edition of the Go evaluator and of the tests.
#   Every other host has its own, which takes this one's package name when it is exported.
package lib.crdpolicy.host

object := input.object

facts := input.facts

target := input.target

# The rules to run, each as {id, category, name, effect, severity}.
rules := input.rules
