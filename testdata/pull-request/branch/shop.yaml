apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: store}
  template:
    metadata:
      labels: {app: store}
    spec:
      containers:
        - name: shop
          image: example.com/shop:1.0
          volumeMounts: [{name: orders, mountPath: /orders}]
      volumes:
        - name: orders
          persistentVolumeClaim: {claimName: store-orders}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: store-orders
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
