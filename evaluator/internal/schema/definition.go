// Package schema computes what Rego cannot: CEL compilation, cost and evaluation, and values checked against a
// CRD's schema. It runs Kubernetes' own libraries in the dialect of a target, and leaves words and verdicts to the rules.
package schema

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

const (
	crdKind    = "CustomResourceDefinition"
	crdV1      = "apiextensions.k8s.io/v1"
	crdV1beta1 = "apiextensions.k8s.io/v1beta1"
)

// Definition is one edition of a CRD. It compiles what it needs on first use, and is safe for concurrent use.
type Definition struct {
	Document    *manifest.Document
	Group, Kind string

	legacy     bool // written for v1beta1
	namespaced bool
	prunes     bool
	converts   bool // with a webhook
	// soleVersion is spec.version, the only one that a server without version lists knows.
	soleVersion string
	versions    []version
	// shared is what v1beta1 declares once for all versions.
	shared version

	own memo[dialect, ast.Object]
}

// version is one entry of spec.versions.
type version struct {
	name                        string
	served, storage, deprecated bool
	warning                     string
	schema                      *schema // nil if there is none
	subresources                ast.Object
}

// NewDefinition reads the outline of a CRD, and gives nil for any other document.
// Parts of the wrong shape count as absent: the rules report them.
func NewDefinition(document *manifest.Document) *Definition {
	if document.Object == nil || document.Text("kind") != crdKind {
		return nil
	}
	apiVersion := document.Text("apiVersion")
	if apiVersion != crdV1 && apiVersion != crdV1beta1 {
		return nil
	}

	spec := objectAt(document.Object, "spec")
	d := &Definition{
		Document:   document,
		Group:      textAt(spec, "group"),
		Kind:       textAt(spec, "names", "kind"),
		legacy:     apiVersion == crdV1beta1,
		namespaced: textAt(spec, "scope") != "Cluster",
		prunes:     apiVersion == crdV1 && !flagAt(spec, "preserveUnknownFields") || manifest.ValueAt(spec, "preserveUnknownFields") == ast.Boolean(false),
		converts:   textAt(spec, "conversion", "strategy") == "Webhook",
	}
	for _, entry := range itemsAt(spec, "versions") {
		d.versions = append(d.versions, version{
			name:         textAt(entry, "name"),
			served:       flagAt(entry, "served"),
			storage:      flagAt(entry, "storage"),
			deprecated:   flagAt(entry, "deprecated"),
			warning:      textAt(entry, "deprecationWarning"),
			schema:       d.schemaOf(objectAt(entry, "schema", "openAPIV3Schema")),
			subresources: objectAt(entry, "subresources"),
		})
	}
	if d.legacy {
		d.soleVersion = textAt(spec, "version")
		d.shared.schema = d.schemaOf(objectAt(spec, "validation", "openAPIV3Schema"))
		d.shared.subresources = objectAt(spec, "subresources")
		if len(d.versions) == 0 && d.soleVersion != "" {
			d.versions = []version{{name: d.soleVersion, served: true, storage: true}}
		}
	}
	return d
}

// schemaOf lets versions with identical schemas share one, so that it is compiled once.
func (d *Definition) schemaOf(source ast.Object) *schema {
	if source == nil {
		return nil
	}
	for _, earlier := range d.versions {
		if s := earlier.schema; s != nil && s.source.Hash() == source.Hash() && s.source.Compare(source) == 0 {
			return s
		}
	}
	return newSchema(source)
}

// Defines says whether the document is of the CRD's group and kind, in whatever version.
func (d *Definition) Defines(document *manifest.Document) bool {
	return document.Group() == d.Group && document.Text("kind") == d.Kind
}

// ServedAPIs lists what the CRD serves, each as "group/version/Kind".
func (d *Definition) ServedAPIs() []string {
	if d.Group == "" || d.Kind == "" {
		return nil
	}
	var apis []string
	for _, v := range d.versions {
		if v.served && v.name != "" {
			apis = append(apis, d.Group+"/"+v.name+"/"+d.Kind)
		}
	}
	return apis
}

// versionsIn gives the versions as a server of the dialect stores them, each with the parts that apply to it.
func (d *Definition) versionsIn(layout layoutDialect) []version {
	versions := slices.Clone(d.versions)
	if !layout.versionLists {
		versions = []version{{name: d.soleVersion, served: true, storage: true}}
	}
	for i := range versions {
		v := &versions[i]
		if v.schema == nil || !layout.perVersionParts {
			v.schema = d.shared.schema
		}
		if v.subresources == nil || !layout.perVersionParts {
			v.subresources = d.shared.subresources
		}
		if !layout.subresources {
			v.subresources = nil
		}
		v.deprecated = v.deprecated && layout.deprecation
	}
	return versions
}

// IsNamespaced says whether its resources are in namespaces.
func (d *Definition) IsNamespaced() bool {
	return d.namespaced
}

// HasVersion says whether the CRD has a version, served or not.
func (d *Definition) HasVersion(name string) bool {
	return slices.ContainsFunc(d.versions, func(v version) bool { return v.name == name })
}
