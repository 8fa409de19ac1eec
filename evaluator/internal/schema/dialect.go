package schema

import "github.com/crdpolicy/crdpolicy/evaluator/internal/target"

// dialect is all that the facts depend on in a target. The linked libraries behave as the newest release;
// each field says how far to follow them. custom_resources.yaml and cel.yaml in bundles/tables explain the behaviours.
type dialect struct {
	layout layoutDialect
	values valueDialect
	cel    celDialect
}

// layoutDialect says which parts of a CRD the server keeps, and which steps it takes with a resource.
type layoutDialect struct {
	versionLists, perVersionParts, subresources, deprecation bool
	typedMetadata, defaults, uniqueLists, finalizerDomains   bool
	ratcheting, serverSideApply                              bool
}

// valueDialect says how the server reads a schema and checks a value against it.
type valueDialect struct {
	// formats is the JSON of the table of enforced formats, kept as text so that dialects compare.
	formats string

	nullable, extensions, nullPruning                        bool
	unknownFormatsKept, numberFormats, bareEmail             bool
	floatBounds, floatEnums, unconvertedEnums                bool
	itemsNeedArray, arrayNeedsItems, defaultMeetsRequirement bool
}

// celDialect says which parts of a validation rule the server keeps, and how it runs and prices them.
type celDialect struct {
	enabled, messageExpressions, fieldPaths bool
	optionalOldSelf, runsWithoutOldSelf     bool
	enumBlocks                              bool
	costs                                   costDialect
}

// costDialect says what the server's estimate of a rule's cost takes into account.
type costDialect struct {
	enumBounds, intOrStringBounds, nameBounds bool
	callResults, loopResults, wrappedSizes    bool
	presenceTests, quantities, equality       bool
}

func dialectOf(t *target.Target) dialect {
	shows := t.Behaviours
	return dialect{
		layout: layoutDialect{
			versionLists:     shows["resource_version_lists"],
			perVersionParts:  t.Gates["CustomResourceWebhookConversion"],
			subresources:     t.Gates["CustomResourceSubresources"],
			deprecation:      shows["resource_version_deprecation"],
			typedMetadata:    shows["resource_typed_metadata"],
			defaults:         t.Gates["CustomResourceDefaulting"],
			uniqueLists:      shows["resource_unique_lists"],
			finalizerDomains: shows["resource_finalizer_warning"],
			ratcheting:       t.Gates["CRDValidationRatcheting"],
			serverSideApply:  t.Gates["ServerSideApply"],
		},
		values: valueDialect{
			formats:                 string(t.Tables["resource_formats"]),
			nullable:                shows["resource_nullable"],
			extensions:              shows["resource_structural_schemas"],
			nullPruning:             shows["resource_null_pruning"],
			unknownFormatsKept:      shows["resource_unknown_formats_kept"],
			numberFormats:           shows["resource_number_formats"],
			bareEmail:               shows["resource_bare_email"],
			floatBounds:             shows["resource_float_bounds"],
			floatEnums:              shows["resource_float_enums"],
			unconvertedEnums:        shows["resource_unconverted_enums"],
			itemsNeedArray:          shows["resource_items_need_array"],
			arrayNeedsItems:         shows["resource_array_needs_items"],
			defaultMeetsRequirement: shows["resource_default_meets_requirement"],
		},
		cel: celDialect{
			enabled:            t.Gates["CustomResourceValidationExpressions"],
			messageExpressions: shows["cel_message_expressions"],
			fieldPaths:         shows["cel_field_paths"],
			optionalOldSelf:    shows["cel_optional_old_self"],
			runsWithoutOldSelf: t.Gates["CRDValidationRatcheting"],
			enumBlocks:         shows["cel_skipped_after_enum"],
			costs: costDialect{
				enumBounds:        shows["cel_cost_enum_bounds"],
				intOrStringBounds: shows["cel_cost_int_or_string_bounds"],
				nameBounds:        shows["cel_cost_name_bounds"],
				callResults:       shows["cel_cost_call_results"],
				loopResults:       shows["cel_cost_loop_results"],
				wrappedSizes:      shows["cel_cost_wrapped_sizes"],
				presenceTests:     shows["cel_cost_presence_tests"],
				quantities:        shows["cel_cost_quantities"],
				equality:          shows["cel_cost_equality"],
			},
		},
	}
}
