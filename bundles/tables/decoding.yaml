# How servers decode an object, and how clients check it first.
behaviours:
  keys_ignore_case:
    until: "1.9"
    source: recorded verdicts; those of 1.10 and later are case-sensitive
  strict_field_validation:
    since: "1.25"
    source: the gate ServerSideFieldValidation is on from 1.25, and kubectl then asks for Strict
