apiVersion: v1
kind: ConfigMap
metadata: {name: edge}
colour: red
