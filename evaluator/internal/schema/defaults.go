package schema

import (
	"context"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// defaultsExam checks each default against its own node, as the server does when a CRD is created.
type defaultsExam struct {
	dialect celDialect
	formats *formats
	facts   *ownFacts
}

// defaultSite is a node of a schema, with what lies around it.
type defaultSite struct {
	schema *structural.Structural
	rules  *ruleNode
	at     path
	// surround builds the resource around a value, if the node is in an embedded resource's apiVersion, kind or metadata.
	surround defaulting.SurroundingObjectFunc
}

func examineDefaults(ctx context.Context, root *structural.Structural, rules *ruleNode, d dialect, at path, facts *ownFacts) {
	exam := defaultsExam{dialect: d.cel, formats: newFormats(d.values), facts: facts}
	resource := *root
	resource.XEmbeddedResource = true
	exam.visit(ctx, defaultSite{schema: &resource, rules: rules, at: at.to()})
}

// visit does not descend into additionalProperties, since the server does not either.
func (e defaultsExam) visit(ctx context.Context, site defaultSite) {
	s := site.schema
	if s.XEmbeddedResource {
		site.surround = nil
	}
	if s.Default.Object != nil {
		e.check(ctx, site)
	}

	if s.Items != nil {
		items := defaultSite{schema: s.Items, rules: site.rules.below(0), at: append(site.at, "items")}
		if site.surround != nil {
			items.surround = site.surround.Index()
		}
		e.visit(ctx, items)
	}
	for _, name := range sortedKeys(s.Properties) {
		property := defaultSite{schema: child(s, name), rules: site.rules.below(name), at: append(site.at, "properties", name)}
		switch {
		case site.surround != nil:
			property.surround = site.surround.Child(name)
		case s.XEmbeddedResource && isTypeOrMetadata(name):
			property.surround = defaulting.NewRootObjectFunc().WithTypeMeta(metav1.TypeMeta{APIVersion: "v1", Kind: "Any"}).Child(name)
		}
		e.visit(ctx, property)
	}
}

func (e defaultsExam) check(ctx context.Context, site defaultSite) {
	s, at := site.schema, site.at.to("default")
	value := runtime.DeepCopyJSONValue(s.Default.Object)

	var embedded []embeddedFault
	if site.surround == nil {
		pruned := prune(value, func() any { return s.Default.Object }, s, s.XEmbeddedResource, at)
		var unknown []prunedField
		embedded, unknown = checkEmbedded(ctx, value, s, at)
		e.facts.DefaultPruned = append(e.facts.DefaultPruned, slices.Concat(pruned, unknown)...)
	} else if resource, _, err := site.surround(runtime.DeepCopyJSONValue(value)); err == nil {
		embedded, _ = checkEmbedded(ctx, resource, &structural.Structural{Extensions: structural.Extensions{XEmbeddedResource: true}}, nil)
		for i := range embedded {
			embedded[i].Path = at
		}
	}
	if len(embedded) > 0 {
		e.facts.DefaultEmbedded = append(e.facts.DefaultEmbedded, embedded...)
		return
	}

	if faults := newChecker(s.ToKubeOpenAPI(), e.formats).check(nil, value, at, ratchet{}); len(faults) > 0 {
		e.facts.DefaultFaults = append(e.facts.DefaultFaults, faults...)
		return
	}

	failures := runRules(ctx, site.rules, value, at, e.dialect, history{old: value})
	if len(failures) == 0 && e.dialect.runsWithoutOldSelf {
		failures = runRules(ctx, site.rules, value, at, e.dialect, history{})
	}
	e.facts.DefaultRules = append(e.facts.DefaultRules, failures...)
}

// mostValues is more than fit into a request, where each takes at least a character and a comma.
const mostValues = int(celconfig.MaxRequestSizeBytes / 2)

// roomAfterDefaults counts down the values that defaulting would leave, and stops below zero.
// Defaults within defaults multiply, so a small CRD could otherwise fill all memory.
func roomAfterDefaults(value any, s *structural.Structural, room int) int {
	if room--; room < 0 {
		return room
	}
	if value == nil && s != nil {
		value = s.Default.Object
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			room = roomAfterDefaults(item, child(s, 0), room)
		}
	case map[string]any:
		for key, field := range value {
			room = roomAfterDefaults(field, child(s, key), room)
		}
		if s == nil {
			break
		}
		for key := range s.Properties {
			if _, present := value[key]; !present && s.Properties[key].Default.Object != nil {
				room = roomAfterDefaults(nil, child(s, key), room)
			}
		}
	}
	return room
}
