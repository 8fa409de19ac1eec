package lib.crdpolicy.rules.openshift.template_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.openshift.template

_fixes(cause, detail) := {finding.fix | some finding in found} if {
	found := template.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": detail, "path": []}]}
}

test_unquoted if _fixes("template", "a label must be a string, and is a number") == {"put it in quotes"}

test_another_cause if _fixes("syntax", "why") == set()
