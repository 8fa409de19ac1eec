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
