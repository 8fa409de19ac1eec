package schema

import (
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

const validationsKeyword = "x-kubernetes-validations"

// ruleNode is a node of a schema with validation rules at or below it.
type ruleNode struct {
	schema *structural.Structural
	parent *ruleNode
	// steps lead here from the parent.
	steps path
	// resource says that the node is the root or an embedded resource, whose names rules can see.
	resource bool

	properties    map[string]*ruleNode
	items, values *ruleNode

	// declared is the type of self, or nil if the node has none in CEL.
	declared func() *apiservercel.DeclType
	scopes   memo[bool, *scope]
	compiled memo[ruleKey, *compiledRule]
}

// newRuleTree gives nil for a schema without rules. Nothing is compiled yet.
func newRuleTree(root *structural.Structural) *ruleNode {
	return newRuleNode(root, nil, nil)
}

func newRuleNode(s *structural.Structural, parent *ruleNode, steps path) *ruleNode {
	if s == nil {
		return nil
	}
	n := &ruleNode{schema: s, parent: parent, steps: steps, resource: parent == nil || s.XEmbeddedResource}
	n.items = newRuleNode(s.Items, n, path{"items"})
	if s.AdditionalProperties != nil {
		n.values = newRuleNode(s.AdditionalProperties.Structural, n, path{"additionalProperties"})
	}
	for name := range s.Properties {
		if property := newRuleNode(child(s, name), n, path{"properties", name}); property != nil {
			if n.properties == nil {
				n.properties = map[string]*ruleNode{}
			}
			n.properties[name] = property
		}
	}
	if len(s.XValidations) == 0 && n.items == nil && n.values == nil && n.properties == nil {
		return nil
	}
	n.declared = sync.OnceValue(func() *apiservercel.DeclType { return model.SchemaDeclType(s, n.resource) })
	return n
}

// below gives the node of a field or an item, or nil if no rule lies that way.
func (n *ruleNode) below(step any) *ruleNode {
	if n == nil {
		return nil
	}
	name, isName := step.(string)
	if !isName {
		return n.items
	}
	if _, declared := n.schema.Properties[name]; declared {
		return n.properties[name]
	}
	return n.values
}

// each visits the node and all below it, in a stable order.
func (n *ruleNode) each(visit func(*ruleNode)) {
	if n == nil {
		return
	}
	visit(n)
	n.items.each(visit)
	n.values.each(visit)
	for _, name := range sortedKeys(n.properties) {
		n.properties[name].each(visit)
	}
}

// path leads to the node from a schema root that stands at root.
func (n *ruleNode) path(root path) path {
	if n.parent == nil {
		return root
	}
	return n.parent.path(root).to(n.steps...)
}

// uncorrelatedList gives the outermost list around the node whose items cannot be paired with their old values.
func (n *ruleNode) uncorrelatedList() *ruleNode {
	var list *ruleNode
	for ; n.parent != nil; n = n.parent {
		if n.parent.items == n && !isMapList(n.parent.schema) {
			list = n.parent
		}
	}
	return list
}

func isMapList(s *structural.Structural) bool {
	return s.XListType != nil && *s.XListType == "map"
}

// typed says whether a node has a type in CEL, without the cost of building it.
func typed(s *structural.Structural) bool {
	switch {
	case s == nil:
		return false
	case s.XIntOrString:
		return true
	case s.Type == "array":
		return typed(s.Items)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil:
		return s.Type != "" && typed(s.AdditionalProperties.Structural)
	default:
		return s.Type != ""
	}
}
