package lib.crdpolicy.spelling_test

import data.lib.crdpolicy.spelling

_names := {"replicas", "hostPath", "policies", "image"}

test_near_misses[word] if {
	some word, meant in {
		"hostpath": "hostPath", "host_path": "hostPath", "replica": "replicas", "replicass": "replicas",
		"repilcas": "replicas", "replikas": "replicas", "policy": "policies",
	}
	spelling.nearest(word, _names) == meant
}

test_a_distant_word_has_none if not spelling.nearest("volumes", _names)

test_a_slip_at_either_end[word] if {
	some word in ["mage", "miage", "ximage", "imaeg", "imagex"]
	spelling.nearest(word, _names) == "image"
}

test_none_among_too_many if not spelling.nearest("name", {sprintf("name%d", [n]) | some n in numbers.range(0, 500)})
