apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: flux-system
  namespace: flux-system
spec:
  interval: 1m
  url: https://example.com/team/fleet
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: flux-system
  namespace: flux-system
spec:
  path: ./clusters/staging
  sourceRef: {kind: GitRepository, name: flux-system}
  prune: true
  interval: 10m
  patches:
    - target: {kind: Kustomization, name: apps|crds}
      patch: |
        - {op: add, path: /spec/interval, value: 30m}
