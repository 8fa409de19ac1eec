package lib.crdpolicy.rules.resource.duplicate_item_test

import data.lib.crdpolicy.rules.resource.duplicate_item

_findings(facts) := found if {
	found := duplicate_item.findings with input as {"facts": {"duplicates": facts}}
}

test_a_set if {
	some finding in _findings([{"path": ["spec", "zones", 2]}])
	finding.message == "zones[2] repeats an earlier item"
}

test_a_map_list if {
	some finding in _findings([{"path": ["ports", 1], "keys": {"port": 80, "protocol": "TCP"}}])
	finding.message == `ports[1] has the same port 80 and protocol "TCP" as an earlier item`
}
