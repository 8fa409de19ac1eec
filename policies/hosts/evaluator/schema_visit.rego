# METADATA
# description: The evaluator's edition of lib.crdpolicy.schema_visit, which hands in the same answer computed in Go.
package lib.crdpolicy.hosts.evaluator.schema_visit

default uses := {}

uses := input.schemas.uses

default in_junctors := []

in_junctors := input.schemas.in_junctors
