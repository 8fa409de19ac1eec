package cluster

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// redact replaces a Secret's values before the object goes any further. Tools copy them into annotations too.
// The stand-in is "{}", which every type of Secret takes for a value.
func redact(o object) {
	if o.GetKind() != "Secret" {
		return
	}
	replace := func(standIn string, path ...string) {
		held, found, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
		values, isMap := held.(map[string]any)
		if found && !isMap {
			unstructured.RemoveNestedField(o.Object, path...)
		}
		for key, value := range values {
			if value != "" && value != nil && (path[0] != "metadata" || !strings.HasPrefix(key, "crdpolicy.io/")) {
				values[key] = standIn
			}
		}
	}
	replace("e30=", "data")
	replace("{}", "stringData")
	replace("{}", "metadata", "annotations")
}
