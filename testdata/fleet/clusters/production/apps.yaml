apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster
  namespace: flux-system
data:
  region: south
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crds
  namespace: flux-system
spec:
  path: ./crds
  sourceRef: {kind: GitRepository, name: flux-system}
  prune: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  path: ./apps/base
  sourceRef: {kind: GitRepository, name: flux-system}
  prune: true
  dependsOn: [{name: crds}]
  components: [../spread]
  images: [{name: example.com/shop, newTag: "0.9"}]
  commonMetadata:
    labels: {stage: production}
  postBuild:
    substitute: {replicas: "3"}
    substituteFrom: [{kind: ConfigMap, name: cluster}]
