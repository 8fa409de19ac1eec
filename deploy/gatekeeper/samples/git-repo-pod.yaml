apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: nginx}]
  volumes: [{name: site, gitRepo: {repository: "https://example.com/site.git"}}]
