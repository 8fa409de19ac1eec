rules:
  bugs:
    # host.object is what every rule reads, and the host modules call no object.* built-in.
    rule-shadows-builtin:
      ignore:
        files: ["**/hosts/**"]
  idiomatic:
    # Gatekeeper wants every package under lib; the folders leave that prefix out.
    directory-package-mismatch:
      level: ignore
    # A comprehension is computed once for each document; a set rule is computed again for each key looked up.
    prefer-set-or-object-rule:
      level: ignore
    # A description above a function's first clause is meant for all of them.
    ambiguous-scope:
      level: ignore
    # The OPA in older releases of Gatekeeper has no array.flatten.
    use-array-flatten:
      level: ignore
  imports:
    # The exporter supplies these two: a template's data, and a bundle's.
    unresolved-import:
      except-imports: [data.lib.crdpolicy.bundle, data.crdpolicy]
    unresolved-reference:
      except-paths: [data.lib.crdpolicy.bundle.*, data.lib.crdpolicy.bundle.**, data.crdpolicy.*]
  performance:
    with-outside-test-context:
      ignore:
        files: ["*_test.rego"]
  style:
    # Libraries read the object and the target from the host, as the rules do.
    external-reference:
      level: ignore
    # Messages read better whole.
    line-length:
      max-line-length: 140
    # A chain of cases reads in order, with the last one last.
    default-over-else:
      level: ignore
    # CI runs opa fmt itself; regal embeds an older formatter that disagrees with it.
    opa-fmt:
      level: ignore
