# A JSON patch: v1 becomes the storage version, and takes only small widgets.
- {op: replace, path: /spec/versions/0/storage, value: false}
- {op: replace, path: /spec/versions/1/storage, value: true}
- {op: add, path: /spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/size/maximum, value: 10}
