apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: known}
spec: {minAvailable: 1}
---
apiVersion: example.com/v1
kind: Pool
metadata: {name: known}
spec: {size: 0}
