apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: Nodeport
  ports: [{port: 80}]
