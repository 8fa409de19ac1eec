apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: old}
spec:
  backend: {serviceName: web, servicePort: 80}
---
# A later write in v1 overtakes this one.
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: overtaken}
spec:
  backend: {serviceName: web, servicePort: 80}
---
# ingress-v1.yaml has this one too.
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: moved}
spec:
  backend: {serviceName: web, servicePort: 80}
