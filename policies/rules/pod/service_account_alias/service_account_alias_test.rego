package lib.crdpolicy.rules.pod.service_account_alias_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.service_account_alias
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := service_account_alias.findings with visit.nodes as {"core.PodSpec": {[[], value]}}
		with host.target as {"formats": {"dns-subdomain": {"patterns": ["^[a-z]+$"], "must": "be letters"}}}
}

test_invalid if {
	_findings({"serviceAccount": "A"}) == {{
		"path": ["serviceAccount"],
		"message": `serviceAccount "A" is not valid`,
		"fix": "it must be letters",
	}}
}

test_overridden if _findings({"serviceAccount": "A", "serviceAccountName": "a"}) == set()

test_valid if _findings({"serviceAccount": "a"}) == set()
