# Where crdpolicy and a recorded server disagree. TestAgreesWithRealServers fails on any other, and on one that is gone.
#
# - cause: Why this cannot be mended.
#   documents:
#     crd/some-probe.yaml#1: "1.9,1.15-1.18"
