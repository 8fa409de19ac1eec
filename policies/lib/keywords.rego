# METADATA
# description: The language of a CRD's schema, as the server decodes it.
package lib.crdpolicy.keywords

import data.lib.crdpolicy.host

# METADATA
# description: The type of each keyword that some release knows. "[]" stands before the type of a list's items.
types := {
	"id": "string", "$schema": "string", "$ref": "string", "title": "string", "description": "string",
	"type": "string", "format": "string", "pattern": "string", "nullable": "boolean",
	"default": "any", "example": "any", "enum": "[]any", "externalDocs": "schema", "required": "[]string",
	"maximum": "number", "minimum": "number", "multipleOf": "number", "exclusiveMaximum": "boolean", "exclusiveMinimum": "boolean",
	"maxLength": "int64", "minLength": "int64", "maxItems": "int64", "minItems": "int64", "maxProperties": "int64", "minProperties": "int64",
	"properties": "schema", "patternProperties": "schema", "definitions": "schema", "dependencies": "schema",
	"items": "any", "uniqueItems": "boolean", "additionalProperties": "schema-or-boolean", "additionalItems": "schema-or-boolean",
	"allOf": "[]any", "anyOf": "[]any", "oneOf": "[]any", "not": "schema",
	"x-kubernetes-preserve-unknown-fields": "boolean", "x-kubernetes-embedded-resource": "boolean", "x-kubernetes-int-or-string": "boolean",
	"x-kubernetes-list-type": "string", "x-kubernetes-list-map-keys": "[]string", "x-kubernetes-map-type": "string",
	"x-kubernetes-validations": "[]schema",
}

# METADATA
# description: The type of each field of the mappings under two keywords.
inner_types := {
	"externalDocs": {"description": "string", "url": "string"},
	"x-kubernetes-validations": {
		"rule": "string", "message": "string", "messageExpression": "string",
		"reason": "string", "fieldPath": "string", "optionalOldSelf": "boolean",
	},
}

# METADATA
# description: Whether the target's decoder is old enough to lack this keyword, or this field of a validation rule.
to_come(name) if host.target.tables.schema_keywords_to_come[name]

# METADATA
# description: Whether the target knows the keyword, and the schema gives it a value that the server can tell from none.
said(schema, keyword) if {
	value := schema[keyword]
	types[keyword]
	not to_come(keyword)
	value != null
	_tells(keyword, value)
}

_tells(keyword, _) if keyword in _pointers

_tells(_, value) if {
	value != ""
	value != false
	value != []
	value != {}
}

_pointers := {
	"$ref", "default", "example", "externalDocs", "items", "not", "additionalProperties", "additionalItems", "dependencies",
	"x-kubernetes-preserve-unknown-fields", "x-kubernetes-list-type", "x-kubernetes-map-type",
}

# METADATA
# description: Whether the target knows this boolean keyword, and the schema sets it to true.
on(schema, keyword) if {
	schema[keyword] == true
	not to_come(keyword)
}

# METADATA
# description: The keywords that keep a schema from being bare.
substance(schema) := {keyword | some keyword, _ in schema; said(schema, keyword); not _overlooked(keyword)}

_overlooked(keyword) if {
	keyword in {"example", "externalDocs"}
	not host.target.behaviours.schema_examples_count
}

# METADATA
# description: Whether the server reads the keys of this node of the schema visit without regard to case.
ignore_case(_) if host.target.behaviours.keys_ignore_case

ignore_case(node) if {
	node.opaque
	host.target.behaviours.schema_items_ignore_case
}
