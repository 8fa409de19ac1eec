# kubectl create leaves no annotation, so only managedFields tells the version.
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata: {name: created}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
