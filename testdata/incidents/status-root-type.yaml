apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: reports.example.com
spec:
  group: example.com
  version: v1beta2
  scope: Namespaced
  names:
    kind: Report
    plural: reports
  subresources:
    status: {}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            schedule:
              type: string
          type: object
      required:
        - spec
      type: object
