# How each release takes a custom resource, and checks a CRD's defaults. evaluator/internal/schema reads these.
# Source: k8s.io/apiextensions-apiserver at each release, and the recorded verdicts of real servers.
behaviours:
  # Without spec.versions, only spec.version is served.
  resource_version_lists: {since: 1.11}
  # A version can be marked deprecated, and its use draws a warning.
  resource_version_deprecation: {since: 1.19}
  # Metadata is decoded as ObjectMeta before the schema sees it.
  resource_typed_metadata: {since: 1.11}
  # A finalizer without a domain draws a warning.
  resource_finalizer_warning: {since: 1.29}
  resource_nullable: {since: 1.14}
  # Pruning, int-or-string and embedded resources.
  resource_structural_schemas: {since: 1.15}
  # Sets and map lists may not repeat an item or a key.
  resource_unique_lists: {since: 1.18}
  # Where fields are pruned, a null that is not nullable takes the default or is removed.
  resource_null_pruning: {since: 1.20}
  # A format that is not enforced stays in the schema, where it lets any string or list pass the type.
  resource_unknown_formats_kept: {until: 1.16}
  # Numbers, and the schema's own bounds, must fit their type and format.
  resource_number_formats: {since: 1.36}
  # The email format takes no display name.
  resource_bare_email: {until: 1.15}
  # An integer is compared with a bound or a factor as a float. Later the bound is cut to an integer.
  resource_float_bounds: {until: 1.12}
  # The numbers of an enum are floats, so an object or list that holds an integer matches no entry.
  resource_float_enums: {until: 1.17}
  # No integer matches an enum at all.
  resource_unconverted_enums: {until: 1.9}
  # The validator takes any object in the data for a schema: with items it needs type: array, and the reverse.
  resource_items_need_array: {since: 1.10, until: 1.15}
  resource_array_needs_items: {since: 1.10, until: 1.16}
  # Within a default, a required field that has a default of its own may be left out.
  resource_default_meets_requirement: {since: 1.16, until: 1.19}

tables:
  # The formats that strings are checked against, by their names without hyphens. looks completes "it must be ...".
  resource_formats:
    bsonobjectid: {looks: 24 hexadecimal digits}
    byte: {looks: base64}
    cidr: {since: 1.16, looks: 'a network such as 192.0.2.0/24'}
    creditcard: {looks: a card number}
    date: {looks: 'a date such as 2024-01-31'}
    datetime: {looks: 'a time such as 2024-01-31T09:30:00Z'}
    duration: {looks: a duration such as 90s or 1h30m}
    email: {looks: an email address}
    hexcolor: {looks: 'a colour such as #ff8800'}
    hostname: {looks: a host name}
    ipv4: {looks: an IPv4 address}
    ipv6: {looks: an IPv6 address}
    isbn: {looks: an ISBN}
    isbn10: {looks: an ISBN of 10 digits}
    isbn13: {looks: an ISBN of 13 digits}
    k8slongname: {since: 1.35, looks: 'a name of at most 253 lower-case letters, digits, hyphens and dots'}
    k8sshortname: {since: 1.35, looks: 'a name of at most 63 lower-case letters, digits and hyphens'}
    mac: {looks: a MAC address}
    password: {looks: any string}
    rgbcolor: {looks: 'a colour such as rgb(255,136,0)'}
    ssn: {looks: a US social security number}
    uri: {looks: an absolute URI or path}
    uuid: {looks: a UUID}
    uuid3: {looks: a UUID of version 3}
    uuid4: {looks: a UUID of version 4}
    uuid5: {looks: a UUID of version 5}
