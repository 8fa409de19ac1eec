apiVersion: v1
kind: Service
metadata:
  name: {{ .Values.name }}
spec:
  ports: [{port: {{ .Values.port }}}]
