# METADATA
# description: Findings for what a feature gate holds back.
package lib.crdpolicy.gates

import data.lib.crdpolicy.host

# METADATA
# description: The finding for something that the server discards because the gate is off.
dropped(path, subject, gate) := object.union(finding, {"silent": true}) if {
	finding := _finding(path, "dropped", sprintf("silently drops %s", [subject]), gate)
}

# METADATA
# description: The finding for something that the server refuses because the gate is off.
refused(path, subject, gate) := _finding(path, "rejected", sprintf("refuses %s", [subject]), gate)

_finding(path, effect, deed, gate) := {
	"path": path,
	"effect": effect,
	"message": sprintf("%s %s: the gate %s is off by default until %s", [host.target.title, deed, gate, since]),
	"fix": sprintf("remove it, require %s or later, or %s", [since, _switch(gate)]),
	"since": since,
} if {
	since := host.target.gatesOnFrom[gate]
} else := {
	"path": path,
	"effect": effect,
	"message": sprintf("%s %s: the gate %s is off", [host.target.title, deed, gate]),
	"fix": sprintf("remove it, or %s", [_switch(gate)]),
}

_switch(gate) := sprintf("pass --feature-gates %s=true if the cluster has the gate on", [gate])
