package lib.crdpolicy.rules.crd.stored_version_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.crd.stored_version

_findings(metadata, stored) := found if {
	found := stored_version.findings with host.object as {
		"kind": "CustomResourceDefinition",
		"metadata": metadata,
		"spec": {"versions": [{"name": "v1alpha1", "storage": false}, {"name": "v1", "storage": true}]},
		"status": {"storedVersions": stored},
	}
}

test_an_old_version_is_still_listed if {
	_findings({"uid": "1"}, ["v1alpha1", "v1"]) == {{
		"path": ["status", "storedVersions", 0],
		"message": `objects may still be stored as "v1alpha1", so the server refuses a CRD without that version`,
		"fix": `write every object again, which stores it as "v1", and then take "v1alpha1" out of status.storedVersions`,
	}}
}

test_only_the_storage_version if _findings({"uid": "1"}, ["v1"]) == set()

test_the_status_of_a_manifest_counts_for_nothing if _findings({}, ["v1alpha1", "v1"]) == set()
