package lib.crdpolicy.rules.network.ingress_path_test

import data.lib.crdpolicy.rules.network.ingress_path
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20"}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := ingress_path.findings with visit.nodes as {"networking.HTTPIngressPath": {[[], node]}}
		with input as object.union(_input, changes)
}

test_prefix if _paths({"pathType": "Prefix", "path": "/a/b.c"}, {}) == set()

test_relative if _paths({"path": "a"}, {}) == {["path"]}

test_absent if _paths({}, {}) == set()

test_absent_prefix if _paths({"pathType": "Prefix"}, {}) == {["path"]}

test_empty_step if _paths({"pathType": "Exact", "path": "/a//b"}, {}) == {["path"]}

test_free_form if _paths({"path": "/a//(?:b)"}, {}) == set()

test_perl if _paths({"path": "/(?:b)"}, {"target": {"behaviours": {"ingress_paths_are_regexps": true}}}) == {["path"]}

test_posix if _paths({"path": "/a(/|$)(.*)"}, {"target": {"behaviours": {"ingress_paths_are_regexps": true}}}) == set()
