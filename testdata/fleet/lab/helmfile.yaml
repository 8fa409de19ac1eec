environments:
  lab:
    values: [{size: 5Gi}]
---
releases:
  - name: first
    namespace: lab
    chart: ../charts/cache
    values: [values.yaml.gotmpl]
  - name: second
    namespace: lab
    chart: ../charts/cache
    set: [{name: size, value: 3Gi}]
