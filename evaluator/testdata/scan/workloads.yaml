apiVersion: example.com/v1
kind: Widget
metadata: {name: small}
spec: {size: 1}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: large}
spec: {size: 100}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: site}
spec:
  replicas: 2
  selector: {matchLabels: {app: site}}
  template:
    metadata: {labels: {app: site}}
    spec:
      containers: [{name: web, image: nginx}]
      volumes: [{name: site, gitRepo: {repository: "https://example.com/site.git"}}]
