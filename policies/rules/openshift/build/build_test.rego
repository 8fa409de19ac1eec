package lib.crdpolicy.rules.openshift.build_test

import data.lib.crdpolicy.rules.openshift.build
import data.lib.crdpolicy.visit

_paths(value) := {finding.path | some finding in found} if {
	found := build.findings with visit.nodes as {"openshift-build.BuildConfigSpec": {[[], value]}}
}

_docker := {"strategy": {"type": "Docker"}, "source": {"type": "Binary"}}

test_types_bring_their_structures if _paths(_docker) == set()

test_no_source if _paths({"strategy": {"dockerStrategy": {}}}) == {["source"]}

test_no_strategy if _paths({"strategy": {"type": "Source"}}) == {["strategy"]}

test_webhook if _paths(object.union(_docker, {"triggers": [{"type": "GitHub"}, {"type": "Other"}]})) == {["triggers", 0, "github"]}

test_same_image_twice if {
	from := {"from": {"kind": "ImageStreamTag", "name": "a:b"}}
	triggers := [{"type": "ImageChange"}, {"type": "ImageChange", "imageChange": from}]
	_paths({"strategy": {"sourceStrategy": from}, "triggers": triggers}) == {["triggers", 1]}
}
