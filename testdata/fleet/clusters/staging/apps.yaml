apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster
  namespace: flux-system
data:
  region: north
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
  postBuild:
    substitute: {replicas: "1"}
    substituteFrom: [{kind: ConfigMap, name: cluster}]
