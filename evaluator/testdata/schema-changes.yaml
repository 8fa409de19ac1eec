# Model-labelled pairs of schemas for spec.x. Both directions of each are compared.

# The second takes and keeps all that the first does, and more.
wider:
- [{type: integer}, {x-kubernetes-int-or-string: true}]
- [{type: string}, {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}]
- [{type: string}, {x-kubernetes-preserve-unknown-fields: true}]
- [{type: object, properties: {a: {type: string}}}, {x-kubernetes-preserve-unknown-fields: true}]
- [{type: array, items: {type: string}}, {x-kubernetes-preserve-unknown-fields: true}]
- [{type: object, properties: {a: {type: string}}}, {type: object, additionalProperties: {type: string}}]
- [{type: object, additionalProperties: {type: string}}, {type: object, x-kubernetes-preserve-unknown-fields: true}]
- [{type: object, properties: {a: {type: string}}}, {type: object, x-kubernetes-preserve-unknown-fields: true}]
- [{type: object}, {type: object, properties: {a: {type: string}}}]
- [{type: object}, {type: object, additionalProperties: {type: string}}]
- - {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}
  - {type: object, x-kubernetes-preserve-unknown-fields: true}
- - {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}
  - {type: object, x-kubernetes-preserve-unknown-fields: true}
- - {type: object, properties: {a: {type: string}}}
  - {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
- [{type: array, items: {type: array, items: {type: string, maxLength: 3}}}, {type: array, items: {type: array, items: {type: string, maxLength: 4}}}]
- - {type: object, additionalProperties: {type: array, items: {type: object, required: [a], properties: {a: {type: string}}}}}
  - {type: object, additionalProperties: {type: array, items: {type: object, properties: {a: {type: string}}}}}
- - {type: array, items: {type: object, additionalProperties: {type: object, properties: {a: {type: string}}}}}
  - {type: array, items: {type: object, additionalProperties: {type: object, properties: {a: {type: string}, b: {type: string}}}}}
- [{type: array, items: {type: string}}, {type: array, items: {type: string, nullable: true}}]
- [{type: array, items: {type: string}, x-kubernetes-list-type: set}, {type: array, items: {type: string}}]
- - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: &keyed {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string}}}}
  - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b], items: *keyed}
- [{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: *keyed}, {type: array, x-kubernetes-list-type: atomic, items: *keyed}]
- [{type: integer, multipleOf: 4}, {type: integer, multipleOf: 2}]
- [{type: number, multipleOf: 0.5}, {type: number, multipleOf: 0.1}]
- [{type: number, maximum: 1, exclusiveMaximum: true}, {type: number, maximum: 1}]
- [{type: number, minimum: 0}, {type: number}]
- [{type: integer, maximum: 0}, {type: integer}]
- [{type: integer, minimum: -1}, {type: integer, minimum: -2}]
- [{type: string, maxLength: 0}, {type: string}]
- [{type: string, format: date-time}, {type: string}]
- [{type: string, format: uuid4}, {type: string, format: uuid}]
- [{type: string, enum: [a, b]}, {type: string, pattern: '^[a-z]$'}]
- [{type: string, enum: [a, bb]}, {type: string, maxLength: 2}]
- [{type: integer, enum: [1, 2]}, {type: integer, minimum: 1, maximum: 3}]
- [{type: boolean, enum: [true]}, {type: boolean}]
- [{type: string, not: {enum: [a, b]}}, {type: string, not: {enum: [a]}}]
- [{type: string, allOf: [{minLength: 1}, {maxLength: 3}]}, {type: string, allOf: [{maxLength: 4}]}]
- - {type: object, properties: &ab {a: {type: string}, b: {type: string}}, required: [a]}
  - {type: object, properties: *ab, anyOf: [{required: [a]}, {required: [b]}]}
- - {type: object, properties: *ab, oneOf: [{required: [a]}, {required: [b]}]}
  - {type: object, properties: {a: {type: string}, b: {type: string}, c: {type: string}}, oneOf: [{required: [a]}, {required: [b]}, {required: [c]}]}
- - {type: object, properties: *ab}
  - {type: object, properties: {a: {type: string}, b: {type: string}, c: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}
- - {type: object, properties: *ab}
  - {type: object, properties: {a: {type: string}, b: {type: string}, c: {type: integer}}, x-kubernetes-validations: [{rule: "!has(self.c) || has(self.a)"}]}
- [{type: object, properties: {a: {type: string}}, required: [a]}, {type: object, properties: {a: {type: string, default: x}}, required: [a]}]

# They take and keep the same.
- [{type: string, pattern: '^[a-z]+$'}, {type: string, pattern: '[a-z]+'}]
- [{type: string, pattern: '^(a|b)$'}, {type: string, pattern: '^(a|b|c)$'}]
- [{type: string, pattern: '^[a-z]+$'}, {type: string, pattern: '^[a-z0-9]+$'}]
- [{type: integer, x-kubernetes-validations: [{rule: self > 0 && self < 9}]}, {type: integer, x-kubernetes-validations: [{rule: self > 0}]}]
- [{type: integer, x-kubernetes-validations: [{rule: self > 0}]}, {type: integer, x-kubernetes-validations: [{rule: self > 0 || self == -1}]}]
same:
- [{type: string, pattern: '^[0-9]+$'}, {type: string, pattern: '^\d+$'}]
- [{type: integer, x-kubernetes-validations: [{rule: self > 0 && self < 9}]}, {type: integer, x-kubernetes-validations: [{rule: self > 0}, {rule: self < 9}]}]
- [{type: string}, {type: string, description: New., title: New, example: a, externalDocs: {url: "https://example.com"}}]
- [{type: string}, {type: string, nullable: false}]
- [{type: string}, {type: string, format: colour}]
- [{type: string}, {type: string, pattern: '^.*'}]
- [{type: integer}, {type: integer, format: int64}]
- [{type: integer, format: int32}, {type: integer, format: int64}]
- [{type: integer}, {type: integer, multipleOf: 1}]
- [{type: integer, minimum: 1}, {type: integer, minimum: 0, exclusiveMinimum: true}]
- [{type: integer, maximum: 10}, {type: integer, maximum: 10.5}]
- [{type: integer, maximum: 10}, {type: integer, maximum: 10, exclusiveMaximum: false}]
- [{type: integer}, {type: integer, maxLength: 3}]
- [{type: integer, minimum: 1, maximum: 3}, {type: integer, enum: [3, 2, 1]}]
- [{type: boolean}, {type: boolean, enum: [true, false]}]
- [{type: string, enum: [a, b]}, {type: string, enum: [a, b], minLength: 1, maxLength: 1}]
- [{type: string, pattern: '^[a-z]+$'}, {type: string, pattern: '^[a-z]+$', minLength: 1}]
- [{type: string, maxLength: 3}, {type: string, allOf: [{maxLength: 3}]}]
- [{x-kubernetes-int-or-string: true}, {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}]
- [{type: array, items: {type: string}}, {type: array, items: {type: string}, x-kubernetes-list-type: atomic, minItems: 0, uniqueItems: false}]
- [{type: object, properties: *ab}, {type: object, properties: *ab, x-kubernetes-map-type: atomic, maxProperties: 2, required: []}]
- [{type: object, properties: *ab, required: [a]}, {type: object, properties: *ab, required: [a], minProperties: 1}]
- [{type: object, properties: *ab, oneOf: [{required: [a]}, {required: [b]}]}, {type: object, properties: *ab, oneOf: [{required: [b]}, {required: [a]}]}]
- [{type: object, additionalProperties: {type: string}}, {type: object, additionalProperties: {type: string, description: New.}}]
- - {type: object, x-kubernetes-preserve-unknown-fields: true}
  - {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {x-kubernetes-preserve-unknown-fields: true, nullable: true}}}
- - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b], items: *keyed}
  - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b, a], items: *keyed}
- [{type: integer, x-kubernetes-validations: [{rule: self>0}]}, {type: integer, x-kubernetes-validations: [{rule: "self  > 0", reason: FieldValueForbidden}]}]

# Each takes or keeps something that the other does not.
different:
- [{type: string}, {type: integer}]
- [{type: string}, {type: array, items: {type: string}}]
- [{type: string, format: date}, {type: string, format: date-time}]
- [{type: string, enum: [a]}, {type: string, enum: [A]}]
- [{type: integer, multipleOf: 2}, {type: integer, multipleOf: 3}]
- [{type: string, pattern: '^a'}, {type: string, pattern: 'a$'}]
- [{type: string, pattern: '^.*$'}, {type: string, minLength: 1}]
- [{type: object, properties: {a: {type: string}}}, {type: object, properties: {A: {type: string}}}]
- [{type: object, properties: {a: {type: integer}}}, {type: object, additionalProperties: {type: string}}]
- [{type: object, properties: {type: {type: string}}}, {type: object, properties: {description: {type: string}}}]
- - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: *keyed}
  - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: *keyed}
- [{type: object, properties: *ab, oneOf: [{required: [a]}]}, {type: object, properties: *ab, oneOf: [{required: [a]}, {required: [b]}]}]
- [{type: string, x-kubernetes-validations: [{rule: self == 'a b'}]}, {type: string, x-kubernetes-validations: [{rule: self == 'ab'}]}]
- - {type: object, properties: {a: {type: string}}, x-kubernetes-embedded-resource: true}
  - {type: object, properties: {a: {type: string}}}

# The second takes all that the first does, but that is not worked out, so both directions fail.
undecided:
- [{type: string, enum: ["2020-01-01"]}, {type: string, format: date}]
