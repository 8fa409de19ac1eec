# What a server does on an update of a CRD, beyond what it does on a create.
# Source: pkg/apis/apiextensions/validation of k8s.io/apiextensions-apiserver at each release.
behaviours:
  # A caBundle that was empty or usable may not become unusable.
  change_ca_bundle_checked: {since: 1.31}
