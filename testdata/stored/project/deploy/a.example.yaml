apiVersion: v1
kind: Nothing
