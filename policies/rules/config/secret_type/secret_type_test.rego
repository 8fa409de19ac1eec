package lib.crdpolicy.rules.config.secret_type_test

import data.lib.crdpolicy.rules.config.secret_type
import data.lib.crdpolicy.visit

_input := {"target": {"tables": {"secret_types": {
	"tls": {"keys": ["crt", "key"]},
	"basic": {"keys": ["user", "password"], "oneWillDo": true},
	"docker": {"keys": ["config"], "holds": "json"},
	"ssh": {"keys": ["key"], "holds": "text"},
}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := secret_type.findings with visit.nodes as {"core.Secret": {[[], node]}}
		with input as object.union(_input, changes)
}

test_whole if _paths({"type": "tls", "data": {"crt": ""}, "stringData": {"key": ""}}, {}) == set()

test_missing_key if _paths({"type": "tls", "data": {"crt": ""}}, {}) == {["data", "key"]}

test_one_will_do if _paths({"type": "basic", "data": {"user": ""}}, {}) == set()

test_none_of_them if _paths({"type": "basic"}, {}) == {["data"]}

test_json if _paths({"type": "docker", "data": {"config": "e30="}}, {}) == set()

test_not_json if _paths({"type": "docker", "data": {"config": "YQ=="}}, {}) == {["data", "config"]}

test_string_data_wins if _paths({"type": "docker", "data": {"config": "YQ=="}, "stringData": {"config": "{}"}}, {}) == set()

test_empty if _paths({"type": "ssh", "stringData": {"key": ""}}, {}) == {["stringData", "key"]}

test_token if {
	_paths({"type": "kubernetes.io/service-account-token"}, {}) == {["metadata", "annotations", "kubernetes.io/service-account.name"]}
}
