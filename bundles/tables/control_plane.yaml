# What a running cluster writes by itself. Neither Gatekeeper nor a scan blames a person for it.
tables:
  # By API group, the kinds that only the control plane writes, and requests that store nothing. "*" is every kind.
  control_plane_kinds:
    "": [Binding, ComponentStatus, Event, Node]
    apps: [ControllerRevision]
    authentication.k8s.io: ["*"]
    authorization.k8s.io: ["*"]
    coordination.k8s.io: ["*"]
    discovery.k8s.io: [EndpointSlice]
    events.k8s.io: ["*"]
    internal.apiserver.k8s.io: ["*"]
    metrics.k8s.io: ["*"]
    networking.k8s.io: [IPAddress]
    policy: [Eviction]
    resource.k8s.io: [ResourceSlice]
    storage.k8s.io: [CSINode, CSIStorageCapacity, VolumeAttachment]

  # The names under which the control plane appears in managedFields. k3s is all of it in one program.
  control_plane_managers:
    - api-priority-and-fairness-config-consumer-v1
    - api-priority-and-fairness-config-producer-v1
    - cloud-controller-manager
    - clusterrole-aggregation-controller
    - k3s
    - kube-apiserver
    - kube-controller-manager
    - kube-scheduler
    - kubelet
