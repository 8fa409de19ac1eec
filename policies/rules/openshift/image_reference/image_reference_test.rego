package lib.crdpolicy.rules.openshift.image_reference_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.openshift.image_reference
import data.lib.crdpolicy.visit

_paths(family, value) := {finding.path | some finding in found} if {
	found := image_reference.findings with visit.nodes as {family: {[[], value]}} with host.target as _target
}

_target := {"formats": {
	"image-stream-tag": {"patterns": ["^[a-z]+:"], "must": "have a tag"},
	"image-reference": {"patterns": ["^[a-z]+$"], "must": "be in lower case"},
	"c-identifier": {"patterns": ["^[A-Z]+$"], "must": "be a word"},
	"percent": {"patterns": ["%$"], "must": "be a percentage"},
	"percent-of-all": {"patterns": ["%$"], "must": "be a percentage"},
}}

test_no_tag if _paths("openshift-build.BuildOutput", {"to": {"kind": "ImageStreamTag", "name": "a"}}) == {["to", "name"]}

test_whole_stream if _paths("openshift-build.BuildOutput", {"to": {"name": "a"}}) == set()

test_usual_kind if _paths("openshift-build.BuildStrategy", {"sourceStrategy": {"from": {"name": "a:b"}}}) == set()

test_tag_needs_a_kind if _paths("openshift-image.TagReference", {"from": {"name": "a"}}) == {["from", "kind"]}

test_tag_of_the_same_stream if _paths("openshift-image.TagReference", {"from": {"kind": "ImageStreamTag", "name": "1"}}) == set()

test_bare_trigger if {
	_paths("openshift-apps.DeploymentTriggerPolicy", {"type": "ImageChange"}) == {["imageChangeParams", "containerNames"]}
}
