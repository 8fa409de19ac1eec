apiVersion: example.com/v1
kind: Widget
metadata: {name: large}
spec: {size: 100}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: small}
spec: {size: 1}
---
# A 1.34 server drops this volume's source, unless its gate is on, as the captured one's is.
apiVersion: v1
kind: Pod
metadata: {name: model}
spec:
  containers: [{name: web, image: nginx}]
  volumes: [{name: weights, image: {reference: example.com/weights}}]
