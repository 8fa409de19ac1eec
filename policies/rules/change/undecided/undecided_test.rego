package lib.crdpolicy.rules.change.undecided_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.undecided

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := undecided.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

test_an_unknown_keyword if {
	found := _messages({"x-kubernetes-unions": 1}, {"x-kubernetes-unions": 2})
	found == {`x in v1 changes "x-kubernetes-unions" from 1 to 2, and what that does is not known`}
}

test_prose_and_the_keywords_of_other_tools if _findings({"description": "a"}, {"description": "b", "x-ui-order": 1}) == set()

_nested(depth, leaf) := json.unmarshal(concat("", array.concat(
	[`{"type": "array", "items":` | some _ in numbers.range(1, depth)],
	array.concat([leaf], ["}" | some _ in numbers.range(1, depth)]),
)))

test_depth if {
	_findings(_nested(60, `{"maximum": 1}`), _nested(60, "{}")) == set()
	count(_findings(_nested(70, `{"maximum": 1}`), _nested(70, "{}"))) == 1
}
