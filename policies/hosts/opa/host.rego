# METADATA
# description: The edition of lib.crdpolicy.host in a built bundle, for stock OPA and conftest. The input is one manifest.
package lib.crdpolicy.hosts.opa.host

object := input

operation := "create"

# The object may have come in either way.
method := "unknown"

method_stated := false

keeps_copy := false

# A create has no old object.
old := facts.old

# OPA would infer the type of a literal, and refuse to compile a rule that asks for a fact.
facts := json.unmarshal("{}")

target := data.crdpolicy.target

rules := data.crdpolicy.catalog
