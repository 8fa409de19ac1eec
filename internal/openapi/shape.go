package openapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Shape is the type of a field, spelt as in Go: "string", "[]core.v1.Container", "map[string][]string".
type Shape string

// The collections that a Shape can start with.
const (
	ListOf       = "[]"
	MapOf        = "map[string]"
	MapOfListsOf = MapOf + ListOf
)

const anything Shape = "any"

// Split returns the collection, which is empty for a single value, and the type of the values.
func (s Shape) Split() (collection, element string) {
	for _, prefix := range [...]string{MapOfListsOf, MapOf, ListOf} {
		if rest, found := strings.CutPrefix(string(s), prefix); found {
			return prefix, rest
		}
	}
	return "", string(s)
}

// IsStruct reports whether the values are of a named type.
func (s Shape) IsStruct() bool { return strings.Contains(string(s), ".") }

type schema struct {
	Ref        string             `json:"$ref"`
	Type       string             `json:"type"`
	Format     string             `json:"format"`
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	// Values is a schema or a boolean.
	Values       json.RawMessage    `json:"additionalProperties"`
	KeepsUnknown bool               `json:"x-kubernetes-preserve-unknown-fields"`
	Kinds        []groupVersionKind `json:"x-kubernetes-group-version-kind"`
}

type converter struct {
	definitions map[string]*schema
	types       Types
	open        map[string]bool // the definitions being converted
}

// definition converts a named definition, and those that it reaches.
func (c *converter) definition(name string) Shape {
	if leaf := leafShape(name); leaf != "" {
		return leaf
	}
	s, short := c.definitions[name], typeName(name)
	if s == nil || s.KeepsUnknown || c.open[name] {
		return anything
	}
	if _, done := c.types[short]; done {
		return Shape(short)
	}
	c.open[name] = true
	defer delete(c.open, name)

	if s.Ref != "" || s.Values != nil || (s.Type != "" && s.Type != "object") {
		return c.shape(s)
	}
	fields := make(map[string]Shape, len(s.Properties))
	for _, field := range slices.Sorted(maps.Keys(s.Properties)) {
		fields[field] = c.shape(s.Properties[field])
	}
	c.types[short] = fields
	return Shape(short)
}

func (c *converter) shape(s *schema) Shape {
	switch {
	case s == nil:
		return anything
	case s.Ref != "":
		return c.definition(strings.TrimPrefix(s.Ref, "#/definitions/"))
	case s.Type == "array":
		return collect(ListOf, c.shape(s.Items))
	case s.Values != nil:
		var values schema
		if json.Unmarshal(s.Values, &values) != nil {
			return anything
		}
		return collect(MapOf, c.shape(&values))
	}
	return scalarShape(s)
}

// collect puts values in a collection. Of nested collections, only a map of lists keeps its element type.
func collect(collection Shape, values Shape) Shape {
	if inner, _ := values.Split(); inner != "" && collection+Shape(inner) != MapOfListsOf {
		return collection + anything
	}
	return collection + values
}

func scalarShape(s *schema) Shape {
	switch s.Format {
	case "int32", "int-or-string":
		return Shape(s.Format)
	case "byte":
		return "bytes"
	case "date-time":
		return "time"
	}
	switch s.Type {
	case "string", "boolean", "number":
		return Shape(s.Type)
	case "integer":
		return "int64"
	}
	return anything
}

// leafShape knows the definitions whose Go types decode themselves, which the document describes wrongly or not at all.
func leafShape(name string) Shape {
	if !strings.HasPrefix(name, "io.k8s.apimachinery.") && !strings.HasPrefix(name, "io.k8s.apiextensions-apiserver.") {
		return ""
	}
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "Quantity":
		return "quantity"
	case "JSONSchemaProps":
		return "schema"
	case "RawExtension", "Fields", "FieldsV1", "JSON":
		return anything
	}
	return ""
}

// OpenShiftPrefix starts the names of OpenShift's own types.
const OpenShiftPrefix = "openshift-"

// typeName shortens "io.k8s.api.apps.v1.Deployment" to "apps.v1.Deployment". The result always has three parts.
func typeName(definition string) string {
	parts := strings.Split(definition, ".")
	for len(parts) < 3 {
		parts = append([]string{"other"}, parts...)
	}
	split := len(parts) - 2
	group := strings.Join(parts[:split], "-")
	if own, found := strings.CutPrefix(group, "com-github-openshift-api-"); found {
		group = OpenShiftPrefix + own
	}
	for _, module := range [...]string{
		"io-k8s-api-", "io-k8s-apimachinery-pkg-apis-", "io-k8s-apiextensions-apiserver-pkg-apis-", "io-k8s-kube-aggregator-pkg-apis-",
	} {
		group = strings.TrimPrefix(group, module)
	}
	return group + "." + parts[split] + "." + parts[split+1]
}
