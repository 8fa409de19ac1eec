apiVersion: v2
name: keeping
version: 1.0.0
