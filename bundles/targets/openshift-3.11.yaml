kubernetes: "1.11"
behaviours:
  guessed_plural: {shown: false} # openshift/origin#20392
  narrow_schema_root: {fixedIn: 3.11.188} # openshift/origin#24540
