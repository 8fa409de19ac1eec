# Every key of version 1. Later releases must go on reading this file as it is.
version: 1
targets: [k8s-1.29..k8s-1.31, "1.20", clusters/prod.tar.gz]
clientVersion: 1.30.2
featureGates: {SidecarContainers: true, ImageVolume: false}
runtimeConfig: {batch/v2alpha1: true}
paths: [deploy, charts]
ignore: [deploy/vendor, "**/*.gen.yaml"]
crds: third-party/crds
apiVersions: [monitoring.coreos.com/v1]
policies: [policy]
baseline: baseline.json
rules:
  api/deprecated: error
  api/*: warning
  pod/probe: off
overrides:
  - paths: [deploy/legacy]
    targets: [k8s-1.21]
  - paths: [charts/*]
    values:
      defaults: {}
      prod: {files: [values/prod.yaml], set: [replicas=3]}
exceptions:
  - rule: api/removed
    path: deploy/old
    apiVersion: batch/*
    kind: CronJob
    namespace: shop
    name: report-*
    reason: goes away with the old cluster
  - rule: unchecked
    kind: Widget
    reason: its vendor publishes no CRD
