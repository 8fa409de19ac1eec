# ConfigMaps, Secrets, and the objects that share out a cluster: quotas, limits, priorities and runtimes.
# Source: kubernetes/kubernetes, pkg/apis/{core,scheduling,node,coordination}/validation, and the recorded verdicts.
fields:
  core.ConfigMap:
    data: &keys {keyFormat: config-key}
    binaryData: *keys
    immutable: &immutable {gate: ImmutableEphemeralVolumes}
  core.Secret:
    data: *keys
    stringData: *keys
    immutable: *immutable
  core.NamespaceSpec:
    finalizers: {format: qualified-name}

  core.ResourceQuotaSpec:
    hard: {keyFormat: quota-resource}
    scopes: &scopes
      enum: [
        Terminating, NotTerminating, BestEffort, NotBestEffort, {value: PriorityClass, since: 1.11},
        {value: CrossNamespacePodAffinity, gate: PodAffinityNamespaceSelector}, {value: VolumeAttributesClass, since: 1.33}]
    scopeSelector: {gate: ResourceQuotaScopeSelectors}
  core.ScopedResourceSelectorRequirement:
    scopeName: [*scopes, &required {required: true}]
    operator: {required: true, enum: [In, NotIn, Exists, DoesNotExist]}
  core.LimitRangeSpec:
    limits: {unique: type}
  core.LimitRangeItem:
    type: {required: true, format: limit-type}

  scheduling.PriorityClass:
    preemptionPolicy: {gate: NonPreemptingPriority, default: PreemptLowerPriority, pointer: true, enum: [PreemptLowerPriority, Never]}
  node.RuntimeClass:
    handler: {required: true, format: dns-label}
    overhead: {gate: PodOverhead}
  node.Overhead:
    podFixed: {keyFormat: container-resource, format: resource-amount, min: 0}
  node.Scheduling:
    nodeSelector: {keyFormat: qualified-name, format: label-value}
  core.NodeSpec:
    podCIDR: {format: cidr}
    podCIDRs: {serverSet: true, format: cidr}
  core.Taint:
    key: {required: true, format: qualified-name}
    value: {format: label-value}
    effect: {required: true, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
  coordination.LeaseSpec:
    leaseDurationSeconds: {pointer: true, min: 1}
    leaseTransitions: {min: 0}
    strategy: {gate: CoordinatedLeaderElection}
    preferredHolder: {gate: CoordinatedLeaderElection}

formats:
  quota-resource:
    patterns:
      - '/|^((requests\.|limits\.)?(cpu|memory|ephemeral-storage)|requests\.storage|(requests\.)?hugepages-.*|pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$'
      - &qualified-name '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
    must: be a resource that quotas know, such as requests.cpu or pods, or have a prefix, as count/deployments.apps has
  any-resource:
    patterns:
      - '/|^((requests\.|limits\.)?(cpu|memory|ephemeral-storage)|(requests\.)?(storage|hugepages-.*)|pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$'
      - *qualified-name
    must: be a standard resource, such as storage, or have a prefix such as example.com/
  limit-type:
    patterns: ['^(Pod|Container|PersistentVolumeClaim|[^/]+/[^/]+)$', *qualified-name]
    must: be Pod, Container or PersistentVolumeClaim, or have a prefix such as example.com/

tables:
  # The keys that a Secret of each type must have: all of them, unless one will do. Some must hold JSON, or any text at all.
  secret_types:
    kubernetes.io/basic-auth: {keys: [username, password], oneWillDo: true}
    kubernetes.io/dockercfg: {keys: [.dockercfg], holds: json}
    kubernetes.io/dockerconfigjson: {keys: [.dockerconfigjson], holds: json}
    kubernetes.io/ssh-auth: {keys: [ssh-privatekey], holds: text}
    kubernetes.io/tls: {keys: [tls.crt, tls.key]}

  # The resources without a prefix that a quota of each scope can limit.
  quota_scopes:
    BestEffort: [pods]
    CrossNamespacePodAffinity: &pod-resources [pods, cpu, memory, requests.cpu, requests.memory, limits.cpu, limits.memory]
    NotBestEffort: *pod-resources
    NotTerminating: *pod-resources
    PriorityClass: *pod-resources
    Terminating: *pod-resources
    VolumeAttributesClass: [persistentvolumeclaims, requests.storage]
