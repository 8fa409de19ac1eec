# What each release demands of a CustomResourceDefinition.
# Source: pkg/apis/apiextensions/validation and pkg/apiserver/schema of k8s.io/apiextensions-apiserver at each release.
fields:
  apiextensions.CustomResourceDefinition:
    spec: &required {required: true}
  apiextensions.CustomResourceDefinitionSpec:
    group: {required: true, format: crd-group}
    names: *required
    scope:
      - {enum: [Namespaced, Cluster]}
      - {apiVersions: &v1 [apiextensions.k8s.io/v1], required: true}
    version:
      - {format: dns-1035-label}
      - {until: "1.10", required: true}
    versions: {unique: name, serverSet: true}
    validation: {gate: CustomResourceValidation}
    subresources: {gate: CustomResourceSubresources}
    conversion: {default: {strategy: None}}
    preserveUnknownFields:
      - {pointer: true}
      - {apiVersions: [apiextensions.k8s.io/v1beta1], default: true}
  apiextensions.CustomResourceDefinitionNames:
    plural: &name {required: true, format: dns-1035-label}
    singular: &label {format: dns-1035-label}
    shortNames: *label
    categories: *label
    kind: {required: true, format: crd-kind}
    listKind: {format: crd-kind}
  apiextensions.CustomResourceDefinitionVersion:
    name: *name
    schema: &per-version {gate: CustomResourceWebhookConversion}
    subresources: *per-version
    additionalPrinterColumns: *per-version
    deprecationWarning: {pointer: true}
    selectableFields: {gate: CustomResourceFieldSelectors}
  apiextensions.CustomResourceColumnDefinition:
    name: *required
    type: {required: true, enum: [integer, number, string, boolean, date]}
    format: {enum: [int32, int64, float, double, byte, date, date-time, password]}
    JSONPath: &column-path {required: true, format: crd-column-path}
    jsonPath: *column-path
  apiextensions.CustomResourceSubresourceScale:
    specReplicasPath: {required: true, format: crd-spec-path}
    statusReplicasPath: {required: true, format: crd-status-path}
    labelSelectorPath:
      - {format: crd-status-path}
      - {since: 1.15, format: crd-spec-or-status-path}
  apiextensions.SelectableField:
    jsonPath: *required
  apiextensions.CustomResourceConversion:
    strategy: {required: true, enum: [None, {value: Webhook, gate: CustomResourceWebhookConversion}]}
    webhookClientConfig: {gate: CustomResourceWebhookConversion}
    conversionReviewVersions: *label
  apiextensions.WebhookConversion:
    conversionReviewVersions: *label
  apiextensions.WebhookClientConfig:
    url: {pointer: true, format: webhook-url}
  apiextensions.ServiceReference:
    name: *required
    namespace: *required
    path: {format: webhook-path}
    port: {default: 443, pointer: true, min: 1, max: 65535}

formats:
  crd-group:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$']
    maxLength: 253
    must: be a lower-case domain with at least one dot, such as example.com
  crd-kind:
    patterns: ['^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$']
    maxLength: 63
    must: be at most 63 letters, digits and hyphens, start with a letter and end with a letter or digit
  crd-column-path: {patterns: ['^\.'], must: 'start with a dot, as in .spec.size'}
  crd-spec-path: {patterns: ['^\.spec\.'], must: start with .spec.}
  crd-status-path: {patterns: ['^\.status\.'], must: start with .status.}
  crd-spec-or-status-path: {patterns: ['^\.(spec|status)\.'], must: start with .spec. or .status.}

behaviours:
  # With the status subresource, the schema root may have only properties, required and description.
  narrow_schema_root: {since: 1.11, until: 1.11}
  # With the gate, the root of every schema may have only properties.
  bare_schema_root: {since: "1.10", until: "1.10", gate: CustomResourceSubresources}
  conversion_review_v1: {since: 1.17}
  # The first patches of 1.9 refused only the references that they judged invalid.
  schema_refs_refused: {since: 1.9.3}
  # Earlier, a schema under additionalProperties is misread as false, and refused.
  schema_typed_maps: {since: 1.11}
  schema_v1beta1_defaults: {since: 1.15, until: 1.15, gate: CustomResourceDefaulting}
  schema_validation_rules: {gate: CustomResourceValidationExpressions}
  schema_atomic_set_items: {since: 1.16.4}
  # The keys of a map list must always be there, and neither they nor the items of a set or map list may be null.
  schema_certain_list_keys: {since: 1.18}
  # What lies below items and additionalProperties has a decoder of its own, which ignores the case of keys.
  schema_items_ignore_case: {until: 1.22}
  schema_false_in_junctors: {since: 1.31}
  # example and externalDocs count where a node must be bare: the root's metadata, and the halves of an int-or-string.
  schema_examples_count: {since: 1.36}
  # (?<name>...) needs a server built with Go 1.22, as the last patches of 1.27 were.
  schema_angle_groups: {since: 1.27}

  # The client's REST mapper guesses the plural of a resource that has a status subresource.
  guessed_plural:
    client: true
    spans: [{until: 1.10.6}, {since: 1.11.0, until: 1.11.2}]
    source: kubernetes/kubernetes#66249
  # Some server of the release can have the subresource, if only behind its gate.
  status_subresource_known: {since: "1.10"}

tables:
  # The keywords of a schema, and the fields of a validation rule, that a release does not know yet.
  schema_keywords_to_come:
    nullable: {until: 1.13, arrives: "1.14"}
    x-kubernetes-preserve-unknown-fields: &structural {until: 1.14, arrives: "1.15"}
    x-kubernetes-embedded-resource: *structural
    x-kubernetes-int-or-string: *structural
    x-kubernetes-list-type: &lists {until: 1.15, arrives: "1.16"}
    x-kubernetes-list-map-keys: *lists
    x-kubernetes-map-type: {until: 1.16, arrives: "1.17"}
    x-kubernetes-validations: {until: 1.22, arrives: "1.25"}
    messageExpression: {until: 1.26, arrives: "1.27"}
    reason: &reasons {until: 1.27, arrives: "1.28"}
    fieldPath: *reasons
    optionalOldSelf: {until: 1.28, arrives: "1.30"}

  # What the root of a schema may have beside the status subresource, and the release that allowed so much.
  status_root:
    widened: "1.12"
    keywords: [description, example, exclusiveMaximum, exclusiveMinimum, externalDocs, format, items, maxItems, maxLength,
      maximum, minItems, minLength, minimum, multipleOf, pattern, properties, required, title, type, uniqueItems,
      x-kubernetes-preserve-unknown-fields, x-kubernetes-validations]

  # What the server's OpenAPI document requires in a CRD's status. Only kubectl's own validation holds a manifest to it.
  crd_status_required:
    conditions: {until: 1.15}
    acceptedNames: {until: 1.17}
    storedVersions: {since: 1.11, until: 1.17}

  # What goes with a field that the server drops.
  losses:
    apiextensions.CustomResourceDefinitionNames.categories: kubectl get does not find the resources by category
    apiextensions.CustomResourceDefinitionSpec.subresources: &no-subresources the resources get no /status or /scale endpoint
    apiextensions.CustomResourceDefinitionSpec.versions: only spec.version is served
    apiextensions.CustomResourceDefinitionSpec.additionalPrinterColumns: &no-columns kubectl get does not show these columns
    apiextensions.CustomResourceDefinitionSpec.validation: &no-schema this schema is not enforced
    apiextensions.CustomResourceDefinitionSpec.conversion: no webhook converts between the versions
    apiextensions.CustomResourceDefinitionSpec.preserveUnknownFields: unknown fields of the resources are always kept
    apiextensions.CustomResourceDefinitionVersion.schema: *no-schema
    apiextensions.CustomResourceDefinitionVersion.subresources: *no-subresources
    apiextensions.CustomResourceDefinitionVersion.additionalPrinterColumns: *no-columns
    apiextensions.CustomResourceDefinitionVersion.deprecated: &no-warning users of this version get no warning
    apiextensions.CustomResourceDefinitionVersion.deprecationWarning: *no-warning
    apiextensions.CustomResourceDefinitionVersion.selectableFields: a field selector on these fields is refused
    apiextensions.ServiceReference.port: the webhook is called on port 443
