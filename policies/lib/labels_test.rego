package lib.crdpolicy.labels_test

import data.lib.crdpolicy.labels

_selector := {"matchLabels": {"a": "1", "b": null}, "matchExpressions": [
	{"key": "c", "operator": "In", "values": ["1", "2"]},
	{"key": "d", "operator": "NotIn", "values": ["1"]},
	{"key": "e", "operator": "Exists"},
	{"key": "f", "operator": "DoesNotExist"},
]}

test_all_met if labels.unmet(_selector, {"a": "1", "b": "", "c": "2", "e": null}) == set()

test_none_met if {
	labels.unmet(_selector, {"a": "2", "d": "1", "f": ""}) == {`a: "1"`, `b: ""`, `c In "1" "2"`, `d NotIn "1"`, "e Exists", "f DoesNotExist"}
}
