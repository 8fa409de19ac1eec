package schema

import (
	"math"
	"slices"
	"sync"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// checker checks values against one node of a schema. The server's validator judges each value; the descent is
// done here, because the library names places only in ambiguous text, mixes the errors of a failed alternative
// with real ones, and builds its validators anew for each value.
type checker struct {
	schema  *spec.Schema
	formats *formats
	parts   func() *checkerParts
}

// checkerParts is built on first use, since a resource meets few of the nodes of a big schema.
type checkerParts struct {
	validator           *validate.SchemaValidator
	properties          map[string]*checker
	values, items, not  *checker
	allOf, anyOf, oneOf []*checker
}

func newChecker(s *spec.Schema, formats *formats) *checker {
	if s == nil {
		return nil
	}
	c := &checker{schema: s, formats: formats}
	c.parts = sync.OnceValue(c.build)
	return c
}

func (c *checker) build() *checkerParts {
	s := c.schema
	each := func(schemas []spec.Schema) []*checker {
		checkers := make([]*checker, len(schemas))
		for i := range schemas {
			checkers[i] = newChecker(&schemas[i], c.formats)
		}
		return checkers
	}
	parts := &checkerParts{
		validator:  validate.NewSchemaValidator(c.ownKeywords(), nil, "", c.formats),
		properties: make(map[string]*checker, len(s.Properties)),
		not:        newChecker(s.Not, c.formats),
		allOf:      each(s.AllOf),
		anyOf:      each(s.AnyOf),
		oneOf:      each(s.OneOf),
	}
	for name := range s.Properties {
		parts.properties[name] = newChecker(new(s.Properties[name]), c.formats)
	}
	if s.AdditionalProperties != nil {
		parts.values = newChecker(s.AdditionalProperties.Schema, c.formats)
	}
	if s.Items != nil {
		parts.items = newChecker(s.Items.Schema, c.formats)
	}
	return parts
}

// ownKeywords gives the keywords that concern a value as a whole, as the dialect reads them.
func (c *checker) ownKeywords() *spec.Schema {
	own, d := &spec.Schema{SchemaProps: c.schema.SchemaProps}, c.formats.dialect
	own.Properties, own.AdditionalProperties, own.Required, own.Items = nil, nil, nil, nil
	own.AllOf, own.AnyOf, own.OneOf, own.Not = nil, nil, nil, nil
	if !d.numberFormats && len(own.Type) == 1 {
		// The library checks the range of numbers only under a single type, and has no other switch for it.
		own.Type = slices.Repeat(own.Type, 2)
	}
	if d.floatEnums {
		own.Enum = make([]any, len(c.schema.Enum))
		for i, entry := range c.schema.Enum {
			// Without conversion no integer equals such an entry, and the library lets nil match nothing.
			if _, whole := entry.(int64); !whole || !d.unconvertedEnums {
				own.Enum[i] = withFloats(entry)
			}
		}
	}
	return own
}

// withFloats copies a value, with each integer that a float can hold turned into one.
func withFloats(value any) any {
	const exactInFloat = 1<<53 - 1
	switch value := value.(type) {
	case int64:
		if math.Abs(float64(value)) <= exactInFloat {
			return float64(value)
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withFloats(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = withFloats(field)
		}
		return fields
	}
	return value
}

// check appends the faults of a value and of all below it. A nil checker takes anything.
func (c *checker) check(faults []fault, value any, at path, r ratchet) []fault {
	if c == nil {
		return faults
	}
	all := c.checkStrictly(faults, value, at, r)
	if len(all) > len(faults) && r.current.CachedDeepEqual() {
		return faults
	}
	return all
}

func (c *checker) checkStrictly(faults []fault, value any, at path, r ratchet) []fault {
	parts, judged := c.parts(), value
	if _, whole := value.(int64); whole && c.formats.dialect.floatBounds {
		judged = withFloats(value)
	}
	for _, err := range parts.validator.Validate(judged).Errors {
		found := describe(err, c.schema, value, at)
		faults = append(faults, found)
		if found.Keyword == keywordType {
			return faults // it comes first, and the rest follows from it
		}
	}

	switch value := value.(type) {
	case nil:
		return faults
	case map[string]any:
		faults = c.checkFields(faults, value, at, r)
	case []any:
		for i, item := range value {
			faults = parts.items.check(faults, item, append(at, i), r.index(i))
		}
	}
	return c.checkJunctors(faults, value, at, r)
}

func (c *checker) checkFields(faults []fault, fields map[string]any, at path, r ratchet) []fault {
	parts, d := c.parts(), c.formats.dialect
	for _, name := range c.schema.Required {
		if _, present := fields[name]; present {
			continue
		}
		if !d.defaultMeetsRequirement || c.schema.Properties[name].Default == nil {
			faults = append(faults, fault{Path: at.to(name), Keyword: keywordRequired})
		}
	}

	closed := c.schema.AdditionalProperties != nil && !c.schema.AdditionalProperties.Allows
	for _, name := range sortedKeys(fields) {
		switch property, declared := parts.properties[name]; {
		case declared:
			faults = property.check(faults, fields[name], append(at, name), r.key(name))
		case closed:
			faults = append(faults, fault{Path: at.to(name), Keyword: "additionalProperties"})
		default:
			faults = parts.values.check(faults, fields[name], append(at, name), r.key(name))
		}
	}

	// Old validators were made for OpenAPI documents, and take any object for a schema.
	_, hasItems := fields["items"]
	switch isArray := fields["type"] == "array"; {
	case d.itemsNeedArray && hasItems && !isArray:
		faults = append(faults, fault{Path: at.to("items"), Keyword: "itemsNeedArray"})
	case d.arrayNeedsItems && isArray && !hasItems:
		faults = append(faults, fault{Path: at.to("type"), Keyword: "arrayNeedsItems"})
	}
	return faults
}

func (c *checker) checkJunctors(faults []fault, value any, at path, r ratchet) []fault {
	parts := c.parts()
	for _, branch := range parts.allOf {
		faults = branch.checkStrictly(faults, value, at, r)
	}
	if met, unmet := try(parts.anyOf, value, at, r); len(parts.anyOf) > 0 && met == 0 {
		faults = append(faults, fault{Path: at.to(), Keyword: "anyOf", Found: met, Alternatives: unmet})
	}
	if met, unmet := try(parts.oneOf, value, at, r); len(parts.oneOf) > 0 && met != 1 {
		faults = append(faults, fault{Path: at.to(), Keyword: "oneOf", Found: met, Alternatives: unmet})
	}
	if parts.not != nil && len(parts.not.checkStrictly(nil, value, at, r)) == 0 {
		faults = append(faults, fault{Path: at.to(), Keyword: "not"})
	}
	return faults
}

// try counts the alternatives that the value meets, and gives the first fault under each of the others.
func try(alternatives []*checker, value any, at path, r ratchet) (met int, unmet []fault) {
	for _, alternative := range alternatives {
		faults := alternative.checkStrictly(nil, value, at, r)
		if len(faults) == 0 {
			met++
			continue
		}
		faults[0].Alternatives = nil
		unmet = append(unmet, faults[0])
	}
	return met, unmet
}
