# What each release takes in a CRD's validation rules, and how it estimates their cost.
# Source: pkg/cel of k8s.io/apiserver and the release of cel-go that it links, at each release of Kubernetes.
behaviours:
  cel_message_expressions: {since: 1.27}
  cel_field_paths: {since: 1.28}
  # The server keeps optionalOldSelf. 1.29.0 does so in spite of its gate.
  cel_optional_old_self:
    spans: [{since: 1.29.0, until: 1.29.0}, {gate: CRDValidationRatcheting}]
  # No rule runs once a value has failed an enum.
  cel_skipped_after_enum: {since: 1.29}
  # A list or map literal may mix a dynamic value, such as an int-or-string, with others.
  cel_mixed_dynamic_literals: {until: 1.28}

  # The estimate knows how long the result of a library function such as trim or split can be.
  cel_cost_call_results:
    spans: [{since: 1.26.9, until: 1.26}, {since: 1.27.6, until: 1.27}, {since: 1.28.2}]
  # It counts the operand of has().
  cel_cost_presence_tests: {since: 1.28}
  # It takes the longest value of an enum for the length of a string.
  cel_cost_enum_bounds: {since: 1.29}
  # It knows how long the result of map or filter can be.
  cel_cost_loop_results: {since: 1.30}
  # It counts the parsing of a quantity.
  cel_cost_quantities: {since: 1.30}
  # It knows that comparing two quantities, addresses or URLs with == is cheap.
  cel_cost_equality: {since: 1.32}
  # It knows the size of an optional number, and of a value inside dyn().
  cel_cost_wrapped_sizes: {since: 1.33}
  # It heeds the maxLength of an int-or-string.
  cel_cost_int_or_string_bounds: {since: 1.34}
  # It knows how long metadata.name and metadata.generateName can be.
  cel_cost_name_bounds: {since: 1.37}

  # A new rule may use only what the previous release had, so a library is usable one release after it ships.
  cel_optionals: {since: 1.29}
  cel_quantities: {since: 1.29}
  cel_mixed_comparisons: {since: 1.29}
  cel_string_formatting: {since: 1.30}
  cel_sets: {since: 1.30}
  cel_addresses: {since: 1.31}
  cel_name_formats: {since: 1.32}
  cel_reserved_words: {since: 1.32}
  cel_two_variable_loops: {since: 1.33}
  cel_semver: {since: 1.34}
  cel_list_extensions: {since: 1.35}
  # These came with a newer cel-go, and were not held back.
  cel_global_matches: {since: 1.28}
  cel_optional_lists: {since: 1.33}
  cel_exists_one: {since: 1.33}

tables:
  # For each behaviour above, the functions, macros (name/arguments) and features that need it. A method of a type
  # that only a listed function can make is left out. A key that is no behaviour is usable in no release yet.
  cel_features:
    cel_optionals:
      uses: [optional syntax, optional.of, optional.ofNonZeroValue, optional.none, hasValue, value, or, orValue, optMap/2, optFlatMap/2]
      instead: test for the field with has() before reading it
    cel_optional_old_self:
      uses: [optionalOldSelf]
      instead: remove optionalOldSelf and use oldSelf as a plain value, so that the rule applies to updates only
    cel_quantities:
      uses: [quantity, isQuantity]
      instead: check the text with a pattern
    cel_mixed_comparisons:
      uses: [mixed comparison]
      instead: write the number as 1.0, or convert one side with double() or int()
    cel_string_formatting:
      uses: [format, strings.quote]
      instead: join the parts with +
    cel_sets:
      uses: [sets.contains, sets.equivalent, sets.intersects]
      instead: use all() or exists() with the in operator
    cel_addresses:
      uses: [isIP, isCIDR, ip, cidr, ip.isCanonical]
      instead: 'use format: ipv4, ipv6 or cidr in the schema'
    cel_name_formats:
      uses:
        - format.named
        - format.dns1123Label
        - format.dns1123Subdomain
        - format.dns1035Label
        - format.qualifiedName
        - format.dns1123LabelPrefix
        - format.dns1123SubdomainPrefix
        - format.dns1035LabelPrefix
        - format.labelValue
        - format.uri
        - format.uuid
        - format.byte
        - format.date
        - format.datetime
      instead: check the text with a pattern
    cel_reserved_words:
      uses: [reserved word]
      instead: put two underscores on each side of the name, as in self.__namespace__
    cel_two_variable_loops:
      uses: [all/3, exists/3, existsOne/3, exists_one/3, transformList/3, transformList/4, transformMap/3, transformMap/4, transformMapEntry/3, transformMapEntry/4]
      instead: loop over the keys or items with one variable
    cel_global_matches:
      uses: [global matches]
      instead: write text.matches(pattern)
    cel_exists_one:
      uses: [existsOne/2]
      instead: write exists_one
    cel_optional_lists:
      uses: [first, last, optional.unwrap, unwrapOpt]
      instead: test size() and use an index
    cel_semver:
      uses: [semver, isSemver]
      instead: check the text with a pattern
    cel_list_extensions:
      uses: [distinct, flatten, slice, sort, sortBy/2, reverse, lists.range]
      instead: use all(), exists_one() or filter()
    cel_includes:
      uses: [includes]
      instead: use the in operator
