# What a server does on an update of a CRD, beyond what it does on a create.
# Source: pkg/apis/apiextensions/validation of k8s.io/apiextensions-apiserver at each release.
behaviours:
  # A caBundle that was empty or usable may not become unusable.
  change_ca_bundle_checked: {since: 1.31}
  # An expression that the stored CRD has may use the libraries that a new one may not use yet.
  change_keeps_expressions: {since: 1.28}
  # The rules of an unchanged schema may each cost more than the limit.
  change_keeps_rule_costs: {since: 1.29}
  # An unchanged list of selectable fields may be too long.
  change_keeps_selectable_fields: {since: 1.35}
