# Where crdpolicy and a recorded server disagree. TestAgreesWithRealServers fails on any other, and on one that is gone.
- cause: The JSON decoder of 1.9 refuses a line break in base64. Later ones pass over it, and no check tells the two apart.
  documents:
    builtin/secret-data-wrapped.yaml#1: "1.9"
- cause: The server drops the second of two equal owners. Nothing is lost, so crdpolicy says nothing.
  documents:
    builtin/owner-controller-repeated.yaml#1: "1.20-1.25,1.29-1.34"
