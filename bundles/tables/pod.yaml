# A pod's own fields. Source: kubernetes/kubernetes, pkg/apis/core/validation, pkg/api/pod/{util,warnings}.go, and the recorded verdicts.
# Where no server was recorded, a gate's history or the changelog places the change.
fields:
  core.Pod:
    spec: {required: true}
  core.PodTemplate:
    template: {required: true}
  core.PodTemplateSpec:
    metadata: {as: core.PodTemplateMeta}
    spec: {required: true}
  core.PodTemplateMeta:
    labels: {keyFormat: qualified-name, format: label-value}
    annotations: {keyFormat: annotation-key}
    ownerReferences: {below: decoded}
    managedFields: {below: decoded}

  core.PodSpec:
    containers: {required: true, unique: name}
    initContainers: {unique: name}
    ephemeralContainers: {gate: EphemeralContainers, below: decoded}
    volumes: {unique: name}
    restartPolicy: {enum: [Always, OnFailure, Never]}
    activeDeadlineSeconds: {pointer: true, min: 1, max: 2147483647}
    serviceAccountName: {format: dns-subdomain}
    enableServiceLinks: {default: true}
    runtimeClassName: {gate: RuntimeClass, pointer: true, format: dns-subdomain}
    os: {gate: IdentifyPodOS}
    readinessGates: {gate: PodReadinessGates, gateRefuses: true}
    shareProcessNamespace: {gate: PodShareProcessNamespace, gateRefuses: true, pointer: true}
    hostUsers:
      - {pointer: true, gate: UserNamespacesStatelessPodsSupport}
      - {since: 1.28, gate: UserNamespacesSupport}
    dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, {value: None, gate: CustomPodDNS}]}
    dnsConfig: {gate: CustomPodDNS, gateRefuses: true}
    setHostnameAsFQDN: {gate: SetHostnameAsFQDN}
    hostnameOverride: {gate: HostnameOverride, pointer: true, format: hostname-override}
    resources: {gate: PodLevelResources, as: core.PodResources}
    resourceClaims: {gate: DynamicResourceAllocation, unique: name}
    overhead: {gate: PodOverhead, serverSet: true, keyFormat: container-resource, format: resource-amount, min: 0}
    nodeName: {format: dns-subdomain}
    nodeSelector: {keyFormat: qualified-name, format: label-value}
    priority: {gate: PodPriority, serverSet: true}
    priorityClassName: {gate: PodPriority, format: dns-subdomain}
    preemptionPolicy: {gate: NonPreemptingPriority, default: PreemptLowerPriority, pointer: true, enum: [PreemptLowerPriority, Never]}
    topologySpreadConstraints: {gate: EvenPodsSpread}
    schedulingGates: {gate: PodSchedulingReadiness, unique: name}
    workloadRef: {gate: GenericWorkload}
    schedulingGroup: {gate: GenericWorkload}
    evictionResponders: {gate: EvictionRequestAPI, unique: name}
  core.PodOS:
    name: {required: true, enum: [linux, windows]}
  core.PodReadinessGate:
    conditionType: {required: true, format: qualified-name}
  core.PodSchedulingGate:
    name: {required: true, format: qualified-name}
  core.PodSchedulingGroup:
    podGroupName: {required: true, format: dns-subdomain}
  core.EvictionResponder:
    name: {required: true, format: qualified-name}
    priority: {required: true, pointer: true, min: 0, max: 100000}
  core.PodResources:
    limits: &amounts {keyFormat: pod-resource, format: resource-amount, min: 0}
    requests: *amounts
  core.PodResourceClaim:
    name: {required: true, format: dns-label}
    source: {required: true}
    resourceClaimName: &claim-name {pointer: true, format: dns-subdomain}
    resourceClaimTemplateName: *claim-name
  core.ClaimSource:
    resourceClaimName: *claim-name
    resourceClaimTemplateName: *claim-name

  core.PodSecurityContext:
    runAsUser: &id {min: 0, max: 2147483647}
    runAsGroup: {gate: RunAsGroup, pointer: true, min: 0, max: 2147483647}
    fsGroup: *id
    supplementalGroups: *id
    fsGroupChangePolicy: {gate: ConfigurableFSGroupPolicy, pointer: true, enum: [Always, OnRootMismatch]}
    supplementalGroupsPolicy: {gate: SupplementalGroupsPolicy, pointer: true, enum: [Merge, Strict]}
    seLinuxChangePolicy: {gate: SELinuxChangePolicy, pointer: true, enum: [Recursive, {value: MountOption, gate: SELinuxMount}]}
    sysctls: {unique: name}
  core.Sysctl:
    name:
      - {required: true, format: dotted-sysctl}
      - {since: 1.25, format: sysctl}

  core.PodDNSConfig:
    nameservers: {format: ip}
    searches:
      - {format: strict-search-domain}
      - {when: RelaxedDNSSearchValidation, format: search-domain}
  core.PodDNSConfigOption:
    name: {required: true}
  core.HostAlias:
    ip: {required: true, format: ip}
    hostnames: {format: dns-subdomain}

  core.Toleration:
    key: {format: qualified-name}
    operator:
      enum:
        - Equal
        - Exists
        - {value: Lt, gate: TaintTolerationComparisonOperators}
        - {value: Gt, gate: TaintTolerationComparisonOperators}
    value: {unless: TaintTolerationComparisonOperators, format: label-value}
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
  core.NodeSelector:
    nodeSelectorTerms: {required: true}
  core.NodeSelectorTerm:
    matchExpressions: {until: 1.10, required: true}
    matchFields: {as: core.NodeFieldRequirement}
  core.NodeSelectorRequirement:
    key: {required: true, format: qualified-name}
    operator: {required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
  core.NodeFieldRequirement:
    key: {required: true, enum: [metadata.name]}
    operator: {required: true, enum: [In, NotIn]}
    values: {required: true, format: dns-subdomain}
  core.PreferredSchedulingTerm:
    weight: &weight {required: true, min: 1, max: 100}
    preference: {until: 1.10, required: true}
  core.WeightedPodAffinityTerm:
    weight: *weight
    podAffinityTerm: {required: true}
  core.PodAffinityTerm:
    topologyKey: {required: true, format: qualified-name}
    namespaces: {format: dns-label}
    namespaceSelector: {gate: PodAffinityNamespaceSelector}
    matchLabelKeys: &label-keys {gate: MatchLabelKeysInPodAffinity, format: qualified-name}
    mismatchLabelKeys: *label-keys
  core.TopologySpreadConstraint:
    maxSkew: {required: true, min: 1}
    topologyKey: {required: true}
    whenUnsatisfiable: {required: true, enum: [DoNotSchedule, ScheduleAnyway]}
    labelSelector: {until: 1.26, below: decoded}
    minDomains: {gate: MinDomainsInPodTopologySpread, pointer: true, min: 1}
    matchLabelKeys: {gate: MatchLabelKeysInPodTopologySpread, format: qualified-name}
    nodeAffinityPolicy: &inclusion {gate: NodeInclusionPolicyInPodTopologySpread, pointer: true, enum: [Honor, Ignore]}
    nodeTaintsPolicy: *inclusion

behaviours:
  host_ports_default_in_templates:
    spans: [{until: 1.27}, {since: 1.28, until: 1.30, gate: DefaultHostNetworkHostPortsInPodTemplates}]
  host_sysctls_refused: {since: 1.29}
  node_affinity_values_checked: {since: 1.33}
  user_namespace_devices_refused: {since: 1.34}
  unmasked_proc_needs_user_namespace: {since: 1.30}
  runtime_default_seccomp_annotation: {since: 1.11}

tables:
  deprecated_node_labels:
    beta.kubernetes.io/arch: {since: 1.14, replacement: kubernetes.io/arch}
    beta.kubernetes.io/os: {since: 1.14, replacement: kubernetes.io/os}
    beta.kubernetes.io/instance-type: {since: 1.17, replacement: node.kubernetes.io/instance-type}
    failure-domain.beta.kubernetes.io/region: {since: 1.17, replacement: topology.kubernetes.io/region}
    failure-domain.beta.kubernetes.io/zone: {since: 1.17, replacement: topology.kubernetes.io/zone}
    node-role.kubernetes.io/master: {since: 1.20, replacement: node-role.kubernetes.io/control-plane}

  # A key that ends in a slash is followed by a container's name. `field` is the one of a securityContext that replaces it.
  deprecated_pod_annotations:
    scheduler.alpha.kubernetes.io/critical-pod: {since: 1.13, ignoredFrom: "1.16", use: priorityClassName}
    security.alpha.kubernetes.io/sysctls: &sysctls {since: 1.11, ignoredFrom: "1.11", use: securityContext.sysctls}
    security.alpha.kubernetes.io/unsafe-sysctls: *sysctls
    seccomp.security.alpha.kubernetes.io/pod: &seccomp
      {since: 1.19, ignoredFrom: "1.27", use: securityContext.seccompProfile, field: seccompProfile}
    container.seccomp.security.alpha.kubernetes.io/: *seccomp
    container.apparmor.security.beta.kubernetes.io/: {since: 1.30, use: securityContext.appArmorProfile, field: appArmorProfile}
