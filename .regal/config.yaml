capabilities:
  from:
    engine: opa
    version: v1.15.1
rules:
  idiomatic:
    # Gatekeeper wants every package under lib; the folders leave that prefix out.
    directory-package-mismatch:
      level: ignore
  style:
    # Libraries read the object and the target from the host, as the rules do.
    external-reference:
      level: ignore
    # Messages read better whole.
    line-length:
      max-line-length: 140
