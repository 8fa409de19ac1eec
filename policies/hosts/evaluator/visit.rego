# METADATA
# description: The evaluator's edition of lib.crdpolicy.visit, which hands in the same answer computed in Go.
package lib.crdpolicy.hosts.evaluator.visit

faults := input.visit.faults

nodes := input.visit.nodes
