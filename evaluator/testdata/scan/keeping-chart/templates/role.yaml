{{- if not .Values.dropped }}
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: reader
  annotations: {helm.sh/resource-policy: keep}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
{{- end }}
