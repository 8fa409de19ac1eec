# METADATA
# description: The edition of lib.crdpolicy.host in a built bundle, for stock OPA and conftest. The input is one manifest.
package lib.crdpolicy.hosts.opa.host

object := input

facts := {}

target := data.crdpolicy.target

rules := data.crdpolicy.catalog
