package schema

import (
	"context"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// resourceFacts is what a server would find on creating or updating a custom resource.
type resourceFacts struct {
	// Kind is the CRD's, if the resource spells it in another case.
	Kind       string       `json:"kind_meant,omitempty"`
	Unserved   *versionFact `json:"version_unserved,omitempty"`
	Deprecated *versionFact `json:"version_deprecated,omitempty"`
	// Oversized says that the defaults would make the resource bigger than any request.
	Oversized  bool            `json:"oversized,omitempty"`
	Pruned     []prunedField   `json:"pruned,omitempty"`
	Faults     []fault         `json:"schema_faults,omitempty"`
	Embedded   []embeddedFault `json:"embedded_faults,omitempty"`
	Duplicates []duplicate     `json:"duplicates,omitempty"`
	Scale      []scaleFault    `json:"scale_faults,omitempty"`
	Rules      []ruleFailure   `json:"rule_failures,omitempty"`
	// Lost is what the storage version does not keep.
	Lost []lostField `json:"lost_in_storage,omitempty"`
	// ServerSide is what server-side apply refuses beyond all the above.
	ServerSide []applyFault `json:"server_side_faults,omitempty"`
	// Finalizers are those of the resource, where the server looks at their domains.
	Finalizers any `json:"finalizers,omitempty"`
}

// versionFact describes the version that a resource asks for.
type versionFact struct {
	Name     string `json:"name"`
	Declared bool   `json:"declared"`
	Warning  string `json:"warning,omitempty"`
	// Others are the versions to use instead.
	Others []string `json:"others"`
}

// ResourceFacts gives the facts about creating a resource of this CRD on the target. Keys without content are absent.
func (d *Definition) ResourceFacts(ctx context.Context, resource *manifest.Document, t *target.Target) ast.Object {
	return gather("resource_failure", func() *resourceFacts {
		return (&admission{definition: d, source: resource, dialect: dialectOf(t)}).run(ctx)
	})
}

// StoredFacts is ResourceFacts for a resource that already exists. Its status counts, since the server holds it.
func (d *Definition) StoredFacts(ctx context.Context, resource *manifest.Document, t *target.Target) ast.Object {
	return gather("resource_failure", func() *resourceFacts {
		return (&admission{definition: d, source: resource, dialect: dialectOf(t), stored: true}).run(ctx)
	})
}

// UpdateFacts is ResourceFacts for a resource that replaces the old one. Both are the manifests as written.
func (d *Definition) UpdateFacts(ctx context.Context, resource, old *manifest.Document, t *target.Target) ast.Object {
	return gather("resource_failure", func() *resourceFacts {
		return (&admission{definition: d, source: resource, previous: old, dialect: dialectOf(t)}).run(ctx)
	})
}

// admission takes one resource through the steps of a create or an update, in the server's order.
type admission struct {
	definition *Definition
	source     *manifest.Document
	previous   *manifest.Document // nil on a create
	dialect    dialect
	stored     bool

	object map[string]any
	facts  resourceFacts
}

func (a *admission) run(ctx context.Context) *resourceFacts {
	if a.source.Text("kind") != a.definition.Kind {
		a.facts.Kind = a.definition.Kind
	}
	v, served := a.route()
	if !served {
		return &a.facts
	}
	a.object = a.source.Unstructured()
	if a.dialect.layout.finalizerDomains {
		a.facts.Finalizers = manifest.Native(manifest.ValueAt(a.source.Object, "metadata", "finalizers"))
	}

	a.discardStatus(a.object, v)
	if v.schema != nil {
		a.applySchema(ctx, v)
		a.checkServerSide(v)
	}
	a.facts.Scale = checkScale(a.object, objectAt(v.subresources, "scale"))
	a.checkStorage(v)
	return &a.facts
}

// route finds the version that the resource asks for.
func (a *admission) route() (found version, served bool) {
	_, name, _ := strings.Cut(a.source.Text("apiVersion"), "/")
	fact := &versionFact{Name: name, Others: []string{}}
	var deprecated []string
	for _, v := range a.definition.versionsIn(a.dialect.layout) {
		switch {
		case v.name == name:
			found, fact.Declared, fact.Warning = v, true, v.warning
		case v.served && v.deprecated:
			deprecated = append(deprecated, v.name)
		case v.served:
			fact.Others = append(fact.Others, v.name)
		}
	}
	switch {
	case !found.served:
		fact.Others = append(fact.Others, deprecated...)
		a.facts.Unserved = fact
	case found.deprecated:
		a.facts.Deprecated = fact
	}
	return found, found.served
}

func (a *admission) discardStatus(object map[string]any, v version) {
	if !a.stored && objectAt(v.subresources, "status") != nil {
		delete(object, "status")
	}
}

func (a *admission) applySchema(ctx context.Context, v version) {
	d, form := a.dialect, v.schema.formIn(a.dialect.values)
	a.fillMetadata(a.object, form.structure)
	if a.definition.prunes && d.values.extensions {
		a.facts.Pruned = prune(a.object, func() any { return a.source.Unstructured() }, form.structure, true, nil)
		if d.values.nullPruning {
			defaulting.PruneNonNullableNullsWithoutDefaults(a.object, form.structure)
		}
	}
	past, fits := a.recall(v)
	if d.layout.defaults {
		if !fits || roomAfterDefaults(a.object, form.structure, mostValues) < 0 {
			a.facts.Oversized = true
			return
		}
		defaulting.Default(a.object, form.structure)
		a.discardStatus(a.object, v)
	}
	old, updates := past.old.(map[string]any)
	if updates {
		a.keepStatus(old, v)
		if d.layout.ratcheting {
			past.ratchet = newRatchet(a.object, old, form.structure)
		}
	}

	embedded, pruned := checkEmbedded(ctx, a.object, form.structure, nil)
	a.facts.Embedded, a.facts.Pruned = embedded, append(a.facts.Pruned, pruned...)
	a.facts.Faults = form.checker.check(nil, a.object, nil, past.ratchet)
	// One duplicate in the stored object excuses any in the new one.
	if d.layout.uniqueLists && len(findDuplicates(old, form.structure)) == 0 {
		a.facts.Duplicates = findDuplicates(a.object, form.structure)
	}

	blocked := slices.ContainsFunc(a.facts.Faults, func(f fault) bool { return f.blocksRules(d.cel) }) ||
		slices.ContainsFunc(embedded, func(f embeddedFault) bool { return f.Missing })
	if d.cel.enabled && !blocked {
		a.facts.Rules = runRules(ctx, v.schema.rules(), a.object, nil, d.cel, past)
	}
}

// fillMetadata writes what the server has put into the metadata by the time that a schema or a rule sees it.
// Malformed metadata is left to the rules that hold for any object.
func (a *admission) fillMetadata(object map[string]any, root *structural.Structural) {
	if _, described := root.Properties["metadata"]; described && a.dialect.layout.typedMetadata {
		if meta, found, err := objectmeta.GetObjectMeta(object, false); found && err == nil {
			_ = objectmeta.SetObjectMeta(object, meta) // what was just decoded encodes
		}
	}
	metadata, ok := object["metadata"].(map[string]any)
	if !ok {
		return
	}
	metadata["uid"] = "00000000-0000-4000-8000-000000000000"
	metadata["creationTimestamp"] = "2000-01-01T00:00:00Z"
	metadata["generation"] = int64(1)
	if !a.definition.namespaced {
		delete(metadata, "namespace")
	} else if a.source.Text("metadata", "namespace") == "" {
		metadata["namespace"] = "default"
	}
	if prefix := a.source.Text("metadata", "generateName"); prefix != "" && a.source.Text("metadata", "name") == "" {
		const longestPrefix, suffix = 58, "bcdfg"
		metadata["name"] = prefix[:min(len(prefix), longestPrefix)] + suffix
	}
}
