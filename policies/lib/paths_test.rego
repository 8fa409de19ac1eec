package lib.crdpolicy.paths_test

import data.lib.crdpolicy.paths

test_keys_and_indexes if paths.text(["spec", "ports", 0, "name"]) == "spec.ports[0].name"

test_other_keys_are_quoted if paths.text(["labels", "a.io/b", "0"]) == `labels["a.io/b"]["0"]`

test_the_root if paths.text([]) == ""

test_parent if paths.parent(["a", 1]) == ["a"]
