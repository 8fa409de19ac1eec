package schema

import (
	"fmt"
	"slices"

	celchecker "github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// longestString fills a request, but for its quotes.
const longestString = celconfig.MaxRequestSizeBytes - 2

// sizer tells CEL's estimate how big the values that a rule reads can be.
type sizer struct {
	estimate
	// consulted, if not nil, collects the strings, lists and maps that were asked about. Their paths begin at self.
	consulted map[string]sizeFactor
	// shrink, if not nil, chooses keys of consulted whose size is to count as one.
	shrink func(key string) bool
}

// place is a value that a rule reads.
type place struct {
	declared *apiservercel.DeclType
	// schema is nil for the keys of a map.
	schema *structural.Structural
	steps  path
	// implicit says that the server declares the value itself, as it does a resource's name.
	implicit bool
}

// EstimateSize gives nil for a value that is not one of the schema's.
func (s *sizer) EstimateSize(element celchecker.AstNode) *celchecker.SizeEstimate {
	if len(element.Path()) == 0 {
		if !s.dialect.wrappedSizes && element.Type().TypeName() == types.OptionalType.TypeName() {
			return new(celchecker.UnknownSizeEstimate())
		}
		return nil
	}
	at := place{declared: s.node.declared(), schema: s.node.schema}
	for i, step := range element.Path()[1:] {
		if at = at.below(step, i == 0 && s.node.resource); at.declared == nil {
			return nil
		}
	}
	size := at.declared.MaxElements
	if size == 0 || at.schema == nil {
		return &celchecker.SizeEstimate{Max: unsigned(size)}
	}

	factor := sizeFactor{Path: at.steps}
	factor.Keyword, factor.Limit = sizeLimit(at.schema)
	if s.overlooks(at, factor.Limit != nil) {
		size, factor.Ignored = longestString, factor.Limit != nil || at.implicit
	}
	if s.consulted != nil || s.shrink != nil {
		key := fmt.Sprintf("%q", at.steps)
		if s.consulted != nil && (factor.Limit != nil || size > longestEnumBlamed) {
			s.consulted[key] = factor
		}
		if s.shrink != nil && s.shrink(key) {
			size = 1
		}
	}
	return &celchecker.SizeEstimate{Max: unsigned(size)}
}

// longestEnumBlamed keeps strings that an enum or a format already bounds from being called unlimited.
const longestEnumBlamed = 256

// EstimateCallCost leaves all functions to the estimator around this one.
func (*sizer) EstimateCallCost(string, string, *celchecker.AstNode, []celchecker.AstNode) *celchecker.CallEstimate {
	return nil
}

// overlooks says whether the dialect takes a string to be unbounded where the library finds a bound.
func (s *sizer) overlooks(at place, limited bool) bool {
	switch {
	case at.schema.XIntOrString:
		return !s.dialect.intOrStringBounds
	case at.declared.CelType().Kind() != types.StringKind:
		return false
	case at.implicit:
		return !s.dialect.nameBounds && limited
	default:
		return !s.dialect.enumBounds && !limited
	}
}

// below follows one step of a path of CEL's. The result has no type if the step leads nowhere.
func (p place) below(step string, isResource bool) place {
	switch {
	case step == "@keys":
		return place{declared: p.declared.KeyType}
	case p.schema == nil:
		return place{}
	case (step == "@items" || step == "@values") && p.declared.IsList():
		return place{declared: p.declared.ElemType, schema: p.schema.Items, steps: p.steps.to("items")}
	case (step == "@items" || step == "@values") && p.declared.IsMap():
		return place{declared: p.declared.ElemType, schema: p.schema.AdditionalProperties.Structural, steps: p.steps.to("additionalProperties")}
	}

	field, declared := p.declared.Fields[step]
	if !declared {
		return place{}
	}
	name, _ := apiservercel.Unescape(step)
	owner, implicit := p.schema, p.implicit
	if (isResource || owner.XEmbeddedResource) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) {
		owner = model.WithTypeAndObjectMeta(owner)
		implicit = owner != p.schema
	}
	return place{declared: field.Type, schema: child(owner, name), steps: p.steps.to("properties", name), implicit: implicit}
}

// sizeLimit gives the keyword that limits the size of a node's values, and its value if it is set.
func sizeLimit(s *structural.Structural) (keyword string, limit *int64) {
	limits := s.ValueValidation
	if limits == nil {
		limits = &structural.ValueValidation{}
	}
	switch s.Type {
	case "array":
		return keywordMaxItems, limits.MaxItems
	case "object":
		return keywordMaxProperties, limits.MaxProperties
	default:
		return keywordMaxLength, limits.MaxLength
	}
}
