package lib.crdpolicy.rules.change.cel_rule_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.cel_rule

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := cel_rule.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_rules(texts) := {"type": "object", "x-kubernetes-validations": [{"rule": text} | some text in texts]}

test_both_texts_are_shown if {
	found := _messages(_rules(["self.a", "self.n < 9"]), _rules(["self.n < 5", "self.a"]))
	found == {"x in v1 gains the rule self.n < 5 in place of self.n < 9, which may refuse objects that it took"}
}

test_removed_or_laid_out_anew if _findings(_rules(["self.a&&self.b", "self.c"]), _rules(["self.a &&\n  self.b\n"])) == set()

test_white_space_in_a_string_counts if count(_findings(_rules(["self.a == 'x y'"]), _rules(["self.a == 'x  y'"]))) == 1

test_a_rule_that_now_runs_on_create if {
	new := {"type": "object", "x-kubernetes-validations": [{"rule": "self == oldSelf", "optionalOldSelf": true}]}
	count(_findings(_rules(["self == oldSelf"]), new)) == 1
}

_guarded(field) := object.union(_rules(["!has(self.b) || self.b > 1"]), {"properties": {"b": field}})

test_a_rule_about_a_new_field if _findings(_rules([]), _guarded({"type": "integer"})) == set()

test_a_rule_about_a_new_field_with_a_default if count(_findings(_rules([]), _guarded({"type": "integer", "default": 1}))) == 1

_examined(rule, known) := found if {
	path := array.concat(changes_test.field_path, ["x-kubernetes-validations", 0, "rule"])
	facts := {"rule_changes": [object.union({"path": path}, known)]}
	request := object.union(changes_test.of_field(_rules([]), _rules([rule])), {"facts": facts})
	found := cel_rule.findings with input as request
}

test_a_rule_that_holds if _examined("has(self.a) || true", {"holds": true}) == set()

test_a_field_becomes_immutable if {
	some finding in _examined("self == oldSelf", {"holds": true, "transition": true, "immutable": true})
	[finding.severity, finding.message] == ["warning", "x in v1 gains the rule self == oldSelf, which makes it immutable"]
}
