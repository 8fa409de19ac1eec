apiVersion: example.com/v1
kind: Pool
metadata:
  name: workers
  namespace: shop
spec:
  size: 3
