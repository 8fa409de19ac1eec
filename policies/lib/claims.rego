# METADATA
# description: What the rules of volume claims share.
package lib.crdpolicy.claims

# METADATA
# description: |
#   Adapts a finding of a dropped field to where it is. The template of a claim is stored whole,
#   and only the claims made from it lose the field.
loss(finding) := object.union(object.remove(finding, ["silent"]), {"effect": "hazard", "message": message}) if {
	some step in finding.path
	step in {"volumeClaimTemplate", "volumeClaimTemplates"}
	message := sprintf("in each claim made from this template, %s", [finding.message])
} else := finding
