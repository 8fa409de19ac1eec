package schema

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// The keywords that Go itself tells apart.
const (
	keywordType          = "type"
	keywordFormat        = "format"
	keywordRequired      = "required"
	keywordEnum          = "enum"
	keywordMaxLength     = "maxLength"
	keywordMaxItems      = "maxItems"
	keywordMaxProperties = "maxProperties"
)

// fault is one keyword of a schema that a value does not meet.
type fault struct {
	Path    path   `json:"path"`
	Keyword string `json:"keyword"`
	// Expected is the keyword's value in the schema.
	Expected any `json:"expected,omitempty"`
	// Found is what the keyword measures: a type's name, a size, a number, a count of alternatives.
	// It is a string of the user's only for an enum, since any other might be a secret.
	Found any `json:"found,omitempty"`
	// Alternatives holds the first fault under each alternative that is not met.
	Alternatives []fault `json:"alternatives,omitempty"`
	// Detail is the library's own text, where the schema is at fault rather than the value.
	Detail string `json:"detail,omitempty"`
}

// describe turns an error of the library into a fault.
func describe(err error, s *spec.Schema, value any, at path) fault {
	of := func(keyword string, expected, found any) fault {
		return fault{Path: at.to(), Keyword: keyword, Expected: expected, Found: found}
	}
	coded, ok := errors.AsType[*openapierrors.Validation](err)
	if !ok {
		// The range checks of numbers give plain errors, each beginning with the thing that is out of range.
		subject, _, _ := strings.Cut(err.Error(), " value must be")
		if subject == "Checked" {
			return of("range", s.Format, value)
		}
		return fault{Path: at.to(), Keyword: "schema", Detail: strings.TrimSuffix(err.Error(), " in ")}
	}

	text, isText := value.(string)
	switch coded.Code() {
	case openapierrors.InvalidTypeCode:
		numeric := s.Type.Contains("integer") || s.Type.Contains("number")
		if isText && s.Format != "" && (!numeric || s.Type.Contains("string")) {
			return of(keywordFormat, s.Format, nil)
		}
		return of(keywordType, append([]string{}, s.Type...), typeName(value))
	case openapierrors.EnumFailCode:
		return of(keywordEnum, s.Enum, value)
	case openapierrors.PatternFailCode:
		if _, err := regexp.Compile(s.Pattern); err != nil {
			return fault{Path: at.to(), Keyword: "schema", Detail: err.Error()}
		}
		return of("pattern", s.Pattern, nil)
	case openapierrors.TooLongFailCode:
		return of(keywordMaxLength, s.MaxLength, utf8.RuneCountInString(text))
	case openapierrors.TooShortFailCode:
		return of("minLength", s.MinLength, utf8.RuneCountInString(text))
	case openapierrors.MaxFailCode:
		return of(bound("maximum", "exclusiveMaximum", s.ExclusiveMaximum), s.Maximum, value)
	case openapierrors.MinFailCode:
		return of(bound("minimum", "exclusiveMinimum", s.ExclusiveMinimum), s.Minimum, value)
	case openapierrors.MultipleOfFailCode:
		return of("multipleOf", s.MultipleOf, value)
	case openapierrors.MaxItemsFailCode:
		return of(keywordMaxItems, s.MaxItems, coded.Value)
	case openapierrors.MinItemsFailCode:
		return of("minItems", s.MinItems, coded.Value)
	case openapierrors.TooManyPropertiesCode:
		return of(keywordMaxProperties, s.MaxProperties, coded.Value)
	case openapierrors.TooFewPropertiesCode:
		return of("minProperties", s.MinProperties, coded.Value)
	case openapierrors.MultipleOfMustBePositiveCode:
		return of("multipleOfFactor", s.MultipleOf, value)
	default:
		return fault{Path: at.to(), Keyword: "schema", Detail: strings.TrimSpace(err.Error())}
	}
}

func bound(inclusive, exclusive string, isExclusive bool) string {
	if isExclusive {
		return exclusive
	}
	return inclusive
}

// typeName names the type of a value as a schema would.
func typeName(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	default:
		return "null"
	}
}

// blocksRules says whether the server would leave CEL rules unrun after the fault, since they count on its absence.
func (f fault) blocksRules(d celDialect) bool {
	switch f.Keyword {
	case keywordType, keywordFormat, keywordRequired, keywordMaxLength, keywordMaxItems, keywordMaxProperties:
		return true
	case keywordEnum:
		return d.enumBlocks
	default:
		return false
	}
}
