# METADATA
# description: The entry point for stock OPA. A built bundle has it as the package crdpolicy.
package lib.crdpolicy.hosts.opa.entry

import data.lib.crdpolicy.hosts.message
import data.lib.crdpolicy.router

# METADATA
# description: The violations in the input, which is a manifest or a List of them.
# entrypoint: true
violations contains violation if {
	some manifest in _manifests

	# regal ignore:with-outside-test-context
	routed := router.violations with input as manifest
	some found in routed
	violation := object.union(message.details(found), {"object": _identity(manifest), "ignored": found.ignored})
}

_manifests := input.items if {
	endswith(input.kind, "List")
	is_array(input.items)
} else := [input]

_identity(manifest) := {
	"apiVersion": object.get(manifest, "apiVersion", ""),
	"kind": object.get(manifest, "kind", ""),
	"namespace": object.get(manifest, ["metadata", "namespace"], ""),
	"name": object.get(manifest, ["metadata", "name"], ""),
}
