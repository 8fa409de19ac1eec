- id: crdpolicy
  name: crdpolicy
  description: Check what Kubernetes will do with the manifests, charts and kustomizations that a commit touches.
  language: golang
  entry: crdpolicy eval --changed
  files: &files '(?i)\.(ya?ml|json|tpl|env|properties)$|(^|/)(kustomization$|templates/)'
  # One process sees all the files, so that a chart is rendered once.
  require_serial: true

- id: crdpolicy-system
  name: crdpolicy
  description: The same check, with the crdpolicy that is on the PATH.
  language: system
  entry: crdpolicy eval --changed
  files: *files
  require_serial: true

- id: crdpolicy-diff
  name: crdpolicy diff
  description: Check that what the last commit holds can be updated to what this one does.
  language: golang
  entry: crdpolicy diff HEAD:. .
  files: *files
  pass_filenames: false
