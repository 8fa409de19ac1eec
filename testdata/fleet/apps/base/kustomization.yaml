resources: [namespace.yaml, shop.yaml, pool.yaml, release.yaml]
configMapGenerator:
  - name: shop
    namespace: shop
    literals: ["REGION=${region}", "TIER=${tier:=free}"]
