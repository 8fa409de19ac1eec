# The old object had the fault already.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: "", version: v1, kind: Pod}
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {touched: "yes"}}
    spec: &spec
      containers: [{name: web, image: nginx, imagePullPolicies: Always}]
  oldObject:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec: *spec
