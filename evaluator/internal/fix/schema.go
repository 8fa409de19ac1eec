package fix

import (
	"reflect"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

const (
	preserveUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString     = "x-kubernetes-int-or-string"
)

// mendRoot makes the schema of a CRD that kept unknown fields structural, so that it takes and stores what it did.
func (m *mending) mendRoot(root *edit.Node) {
	root.Default("type", "object")
	properties := root.Get("properties")
	properties.Get("apiVersion").Default("type", "string")
	properties.Get("kind").Default("type", "string")
	m.mendMetadata(properties.Get("metadata"))
	declareAtRoot(root, root)
	m.mendSchema(root, true)
}

func (m *mending) mendSchema(schema *edit.Node, isRoot bool) {
	if !schema.IsMap() {
		return
	}
	schema.Remove("$schema")
	if mendIntOrString(schema) {
		return
	}
	for _, branch := range branchesOf(schema) {
		m.mendBranch(branch, schema)
	}

	// true would keep further keys, but prune all below them.
	if schema.Get("additionalProperties").Value() == true {
		schema.Remove("additionalProperties")
	}
	// Pruning begins again at every declared field, so each object must be told to keep the others.
	// A value without a type is told the same: giving it one would refuse what was valid.
	switch kind := schema.Text("type"); {
	case kind == "", kind == "object" && schema.Get("additionalProperties") == nil:
		schema.Set(preserveUnknown, true)
	case kind == "array":
		schema.Ensure("items")
	}

	properties := schema.Get("properties")
	for _, property := range properties.Entries() {
		if property.Value == nil {
			property.Value = properties.Ensure(property.Key)
		}
		if !isRoot || property.Key != "metadata" {
			m.mendSchema(property.Value, false)
		}
	}
	m.mendSchema(schema.Get("items"), false)
	m.mendSchema(schema.Get("additionalProperties"), false)
}

// mendIntOrString marks a choice between just an integer and a string, and reports whether the schema is one.
func mendIntOrString(schema *edit.Node) bool {
	integer, text := map[string]any{"type": "integer"}, map[string]any{"type": "string"}
	for _, junctor := range []string{"anyOf", "oneOf"} {
		choices := schema.Get(junctor).Value()
		inOrder := reflect.DeepEqual(choices, []any{integer, text})
		if schema.Get("type") != nil || !inOrder && !reflect.DeepEqual(choices, []any{text, integer}) {
			continue
		}
		schema.Set(intOrString, true)
		// The server tolerates these types only as anyOf, and in this order.
		if junctor != "anyOf" || !inOrder {
			schema.Remove(junctor)
		}
	}
	return schema.Get(intOrString).Value() == true
}

func branchesOf(schema *edit.Node) []*edit.Node {
	branches := slices.Concat(schema.Get("allOf").Items(), schema.Get("anyOf").Items(), schema.Get("oneOf").Items())
	if not := schema.Get("not"); not != nil {
		branches = append(branches, not)
	}
	return branches
}

// mendBranch clears a branch of allOf, anyOf, oneOf or not of what may stand only in the schema outside.
func (m *mending) mendBranch(branch, outside *edit.Node) {
	if branch == nil {
		return
	}
	if kind := branch.Text("type"); kind != "" && kind != outside.Text("type") {
		m.stop("its schema gives types inside allOf, anyOf, oneOf or not, which %s forbids; they cannot be moved out without changing what is valid", m.to)
	}
	branch.Remove("type")
	for _, key := range []string{"title", "description"} {
		if branch.Get(key) != nil {
			branch.Remove(key)
			m.note("titles and descriptions inside allOf, anyOf, oneOf and not are removed, since " + m.to + " forbids them")
		}
	}
	for _, property := range branch.Get("properties").Entries() {
		m.mendBranch(property.Value, outside.Get("properties", property.Key))
	}
	m.mendBranch(branch.Get("items"), outside.Get("items"))
	for _, inner := range branchesOf(branch) {
		m.mendBranch(inner, outside)
	}
}

// declareAtRoot declares the fields that only the root's branches mention, as the server demands.
func declareAtRoot(schema, outside *edit.Node) {
	if schema != outside {
		for _, property := range schema.Get("properties").Entries() {
			declareAtRoot(property.Value, outside.Ensure("properties", property.Key))
		}
		if items := schema.Get("items"); items != nil {
			declareAtRoot(items, outside.Ensure("items"))
		}
	}
	for _, branch := range branchesOf(schema) {
		declareAtRoot(branch, outside)
	}
}

// mendMetadata cuts the schema of metadata down to the names. Generators used to describe all of it.
func (m *mending) mendMetadata(metadata *edit.Node) {
	remove := func(parent *edit.Node, entry edit.Entry) {
		if constrains(entry) {
			m.stop("its schema restricts metadata beyond name and generateName, which %s forbids; an admission policy can do that", m.to)
		}
		parent.Remove(entry.Key)
		m.note("the description of metadata is removed from the schema, since " + m.to + " forbids it; the server checks metadata itself")
	}
	metadata.Default("type", "object")
	properties := metadata.Get("properties")
	for _, property := range properties.Entries() {
		if property.Key != "name" && property.Key != "generateName" {
			remove(properties, property)
		} else {
			property.Value.Default("type", "string")
		}
	}
	for _, entry := range metadata.Entries() {
		switch {
		case entry.Key == "properties" && len(properties.Entries()) == 0:
			metadata.Remove(entry.Key)
		case entry.Key != "properties" && entry.Key != "type":
			remove(metadata, entry)
		}
	}
}

// constrains reports whether a keyword or property of metadata's schema asks for more than the server does anyway.
func constrains(entry edit.Entry) bool {
	switch entry.Key {
	case "required":
		return !reflect.DeepEqual(entry.Value.Value(), []any{"name"})
	case "ownerReferences", "initializers", "managedFields":
		return false
	case "pattern", "enum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
		"allOf", "anyOf", "oneOf", "not":
		return true
	}
	return slices.ContainsFunc(entry.Value.Entries(), constrains)
}
