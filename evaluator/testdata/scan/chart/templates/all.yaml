apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: carts.example.com}
spec:
  group: example.com
  version: v1
  scope: Namespaced
  names: {kind: Cart, plural: carts}
---
apiVersion: v1
kind: Secret
metadata: {name: password}
stringData: {password: hunter2}
colour: red
