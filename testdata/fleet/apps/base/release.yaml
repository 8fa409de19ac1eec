apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: cache
  namespace: shop
spec:
  interval: 1h
  chart:
    spec:
      chart: charts/cache
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    size: 2Gi
