version: 1
targets: [k8s-1.21, k8s-1.34]
clientVersion: "1.30"
featureGates: {ProcMountType: true}
runtimeConfig: {batch/v1: true}
paths: [deploy, chart]
ignore: ["**/*.example.yaml"]
crds: [crds]
apiVersions: [example.com/v2]
policies: [rules]
baseline: baseline.json
rules:
  field/deprecated: error
overrides:
  - paths: [deploy/edge]
    targets: [k8s-1.25]
  - paths: [chart]
    values:
      prod: {files: [prod.yaml], set: [name=Not_A_Name]}
exceptions:
  - rule: field/unknown
    path: deploy/edge
    reason: reported upstream
