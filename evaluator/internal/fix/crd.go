package fix

import (
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

func moveCRD(m *mending, crd *edit.Node) {
	spec := crd.Get("spec")
	moveConversion(spec.Get("conversion"))
	if m.partial {
		return
	}
	spec.Default("scope", "Namespaced")
	m.keepGroup(crd)

	keepsUnknown := spec.Get("preserveUnknownFields").Value() != false
	if keepsUnknown {
		spec.Remove("preserveUnknownFields")
	}
	if len(spec.Get("versions").Items()) == 0 {
		version := edit.Map()
		version.Put("name", spec.Take("version"))
		version.Append("served", true)
		version.Append("storage", true)
		spec.Append("versions", edit.List(version))
	}
	spec.Remove("version")

	// What the versions shared is made right once, and then goes into each of them.
	versions := spec.Get("versions").Items()
	m.moveVersioned(spec, "validation", keepsUnknown)
	for _, version := range versions {
		m.moveVersioned(version, "schema", keepsUnknown)
	}
	for _, key := range [][2]string{{"subresources", "subresources"}, {"additionalPrinterColumns", "additionalPrinterColumns"}, {"validation", "schema"}} {
		if spec.Get(key[0]) == nil {
			spec.Remove(key[0])
			continue
		}
		shared := spec.Take(key[0])
		for _, version := range versions {
			if version.Get(key[1]) != nil {
				m.stop("spec.%s is set both for all versions and for %s; say which counts", key[0], version.Text("name"))
			}
			version.Put(key[1], shared)
		}
	}
	for _, version := range versions {
		version.Ensure("schema").Default("openAPIV3Schema", edit.Map("type", "object", preserveUnknown, true))
	}
}

// moveVersioned mends the parts that can stand in the spec or in a version.
func (m *mending) moveVersioned(holder *edit.Node, schemaKey string, keepsUnknown bool) {
	for _, column := range holder.Get("additionalPrinterColumns").Items() {
		column.Move("JSONPath", "jsonPath")
	}
	// A schema that prunes has always had to be structural.
	if root := holder.Get(schemaKey, "openAPIV3Schema"); root != nil && keepsUnknown {
		m.mendRoot(root)
	}
}

func moveConversion(conversion *edit.Node) {
	conversion.Move("webhookClientConfig", "webhook", "clientConfig")
	conversion.Move("conversionReviewVersions", "webhook", "conversionReviewVersions")
	if conversion.Text("strategy") == "Webhook" {
		conversion.Get("webhook").Default("conversionReviewVersions", edit.List("v1beta1"))
	}
}

// keepGroup adds the annotation without which v1 refuses the groups that belong to Kubernetes.
func (m *mending) keepGroup(crd *edit.Node) {
	const approval = "api-approved.kubernetes.io"
	group := "." + crd.Text("spec", "group")
	if (strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".kubernetes.io")) && crd.Text("metadata", "annotations", approval) == "" {
		crd.Ensure("metadata", "annotations").Set(approval, "unapproved")
		m.note("its group belongs to Kubernetes, so it is annotated " + approval + ": unapproved; put the approval's URL there if it has one")
	}
}
