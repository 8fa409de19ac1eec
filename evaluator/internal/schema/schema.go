package schema

import (
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// schema is one openAPIV3Schema, with the forms of it that have been asked for.
type schema struct {
	source ast.Object
	// whole has every keyword. Each release with defaults or CEL knows all those that matter to them.
	whole func() *structural.Structural
	// rules is nil if the schema has no validation rule.
	rules func() *ruleNode
	forms memo[valueDialect, *form]
}

// form is a schema as one dialect applies it to resources.
type form struct {
	structure *structural.Structural
	checker   *checker
}

func newSchema(source ast.Object) *schema {
	s := &schema{source: source}
	s.whole = sync.OnceValue(func() *structural.Structural {
		return must(structural.NewStructural(schemaReader{nullable: true, extensions: true}.read(source)))
	})
	s.rules = sync.OnceValue(func() *ruleNode { return newRuleTree(s.whole()) })
	return s
}

func (s *schema) formIn(d valueDialect) *form {
	return s.forms.get(d, func() *form {
		props := schemaReader{nullable: d.nullable, extensions: d.extensions}.read(s.source)
		structure := must(structural.NewStructural(props))
		if !d.nullPruning {
			// Defaulting then leaves nulls as they are, for the checker to judge.
			(&structural.Visitor{Structural: func(node *structural.Structural) bool {
				node.Nullable = true
				return true
			}}).Visit(structure)
		}

		formats := newFormats(d)
		converted := &spec.Schema{}
		if err := validation.ConvertJSONSchemaPropsWithPostProcess(props, converted, formats.strip); err != nil {
			panic(err)
		}
		return &form{structure: structure, checker: newChecker(converted, formats)}
	})
}

// must is for library calls that fail only on what schemaReader never produces. gather reports the panic.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// schemaReader builds the libraries' type from a manifest's schema. Their own decoder would parse each level of
// items anew, and give up on the first wrong type. This one leaves out prose, which is most of a real CRD,
// and passes over keywords that are misshapen or forbidden, which the rules report.
type schemaReader struct {
	nullable, extensions bool
}

func (r schemaReader) read(source ast.Value) *apiextensions.JSONSchemaProps {
	props := &apiextensions.JSONSchemaProps{}
	if object, ok := source.(ast.Object); ok {
		object.Foreach(func(key, term *ast.Term) {
			keyword := textAt(key.Value)
			r.readShape(props, keyword, term.Value)
			readLimit(props, keyword, term.Value)
			if r.extensions {
				readExtension(props, keyword, term.Value)
			}
		})
	}
	return props
}

func (r schemaReader) readShape(props *apiextensions.JSONSchemaProps, keyword string, value ast.Value) {
	switch keyword {
	case "type":
		props.Type = textAt(value)
	case "nullable":
		props.Nullable = r.nullable && flagAt(value)
	case "default":
		if fallback := apiextensions.JSON(manifest.Native(value)); fallback != nil {
			props.Default = &fallback
		}
	case "properties":
		if object := objectAt(value); object != nil {
			props.Properties = make(map[string]apiextensions.JSONSchemaProps, object.Len())
			object.Foreach(func(name, term *ast.Term) { props.Properties[textAt(name.Value)] = *r.read(term.Value) })
		}
	case "additionalProperties":
		switch value := value.(type) {
		case ast.Boolean:
			props.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: bool(value)}
		case ast.Object:
			props.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: r.read(value)}
		}
	case "items":
		if objectAt(value) != nil {
			props.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: r.read(value)}
		}
	case "allOf":
		props.AllOf = r.readAll(value)
	case "anyOf":
		props.AnyOf = r.readAll(value)
	case "oneOf":
		props.OneOf = r.readAll(value)
	case "not":
		if objectAt(value) != nil {
			props.Not = r.read(value)
		}
	}
}

func (r schemaReader) readAll(list ast.Value) []apiextensions.JSONSchemaProps {
	var all []apiextensions.JSONSchemaProps
	for _, item := range itemsAt(list) {
		all = append(all, *r.read(item))
	}
	return all
}

func readLimit(props *apiextensions.JSONSchemaProps, keyword string, value ast.Value) {
	switch keyword {
	case "format":
		props.Format = textAt(value)
	case "pattern":
		props.Pattern = textAt(value)
	case "required":
		props.Required = readTexts(value)
	case "enum":
		for _, item := range itemsAt(value) {
			props.Enum = append(props.Enum, manifest.Native(item))
		}
	case "maximum":
		props.Maximum = readNumber(value, ast.Number.Float64)
	case "minimum":
		props.Minimum = readNumber(value, ast.Number.Float64)
	case "multipleOf":
		props.MultipleOf = readNumber(value, ast.Number.Float64)
	case "exclusiveMaximum":
		props.ExclusiveMaximum = flagAt(value)
	case "exclusiveMinimum":
		props.ExclusiveMinimum = flagAt(value)
	case "maxLength":
		props.MaxLength = readNumber(value, ast.Number.Int64)
	case "minLength":
		props.MinLength = readNumber(value, ast.Number.Int64)
	case "maxItems":
		props.MaxItems = readNumber(value, ast.Number.Int64)
	case "minItems":
		props.MinItems = readNumber(value, ast.Number.Int64)
	case "maxProperties":
		props.MaxProperties = readNumber(value, ast.Number.Int64)
	case "minProperties":
		props.MinProperties = readNumber(value, ast.Number.Int64)
	}
}

func readExtension(props *apiextensions.JSONSchemaProps, keyword string, value ast.Value) {
	switch keyword {
	case "x-kubernetes-preserve-unknown-fields":
		if flagAt(value) {
			props.XPreserveUnknownFields = new(true)
		}
	case "x-kubernetes-embedded-resource":
		props.XEmbeddedResource = flagAt(value)
	case "x-kubernetes-int-or-string":
		props.XIntOrString = flagAt(value)
	case "x-kubernetes-list-type":
		if listType := textAt(value); listType != "" {
			props.XListType = &listType
		}
	case "x-kubernetes-list-map-keys":
		props.XListMapKeys = readTexts(value)
	case validationsKeyword:
		for _, item := range itemsAt(value) {
			props.XValidations = append(props.XValidations, readRule(item))
		}
	}
}

func readRule(source ast.Value) apiextensions.ValidationRule {
	rule := apiextensions.ValidationRule{
		Rule:              textAt(source, "rule"),
		Message:           textAt(source, "message"),
		MessageExpression: textAt(source, "messageExpression"),
		FieldPath:         textAt(source, "fieldPath"),
	}
	if optional, ok := manifest.ValueAt(source, "optionalOldSelf").(ast.Boolean); ok {
		rule.OptionalOldSelf = new(bool(optional))
	}
	return rule
}

func readTexts(list ast.Value) []string {
	var texts []string
	for _, item := range itemsAt(list) {
		texts = append(texts, textAt(item))
	}
	return texts
}

func readNumber[T int64 | float64](value ast.Value, convert func(ast.Number) (T, bool)) *T {
	if number, ok := value.(ast.Number); ok {
		if converted, ok := convert(number); ok {
			return &converted
		}
	}
	return nil
}
