# METADATA
# description: |
#   What a host hands to the rules. This is the edition of the Go evaluator and of the tests.
#   Every other host has its own, which takes this one's package name when it is exported.
package lib.crdpolicy.host

object := input.object

# What an update finds stored. It is undefined in any other request.
old := input.old

# "create", "update", "delete", or "existing" for an object that a server has stored.
default operation := "create"

operation := input.operation

# How the object is applied, "client" or "server", and whether that is known or only the tool's default.
default method := "client"

method := input.method

default method_stated := false

method_stated := input.method_stated

# Whether applying client-side stores the manifest in an annotation, as kubectl apply does and Helm does not.
default keeps_copy := true

keeps_copy := input.keeps_copy

facts := input.facts

target := input.target

# The rules to run, each as {id, category, name, effect, severity}.
rules := input.rules
