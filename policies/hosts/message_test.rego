package lib.crdpolicy.hosts.message_test

import data.lib.crdpolicy.hosts.message

test_a_line_has_the_rule_the_path_and_the_fix if {
	message.line({"rule": "a/b", "path": "spec", "message": "it is gone", "fix": "remove it"}) == "a/b: spec: it is gone. Fix: remove it"
}

test_what_is_empty_is_left_out if message.line({"rule": "a/b", "path": "", "message": "it is gone", "fix": ""}) == "a/b: it is gone"
