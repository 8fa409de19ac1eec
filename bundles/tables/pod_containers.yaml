# Containers. Source: kubernetes/kubernetes, pkg/apis/core/validation and pkg/api/pod/util.go, and the recorded verdicts.
fields:
  core.Container:
    name: {required: true, format: dns-label}
    image: {required: true}
    imagePullPolicy: {enum: [Always, IfNotPresent, Never]}
    terminationMessagePolicy: {enum: [File, FallbackToLogsOnError]}
    ports: {unique: name}
    resources: {as: core.ContainerResources}
    resizePolicy: {gate: InPlacePodVerticalScaling, unique: resourceName}
    restartPolicy: {when: ContainerRestartRules, pointer: true, enum: [Always, OnFailure, Never]}
    restartPolicyRules: {gate: ContainerRestartRules}
    readinessProbe: {as: core.ReadinessProbe}
    startupProbe: {gate: StartupProbe}
    volumeMounts: {unique: mountPath}
    volumeDevices: {gate: BlockVolume}
  core.ContainerPort:
    name: {format: port-name}
    containerPort: {required: true, min: 1, max: 65535}
    hostPort: {min: 1, max: 65535}
    protocol: {enum: [TCP, UDP, {value: SCTP, gate: SCTPSupport}]}
  core.ContainerResizePolicy:
    resourceName: {required: true, enum: [cpu, memory]}
    restartPolicy: {required: true, enum: [NotRequired, RestartContainer]}
  core.ContainerRestartRule:
    action: {required: true, enum: [Restart, {value: RestartAllContainers, gate: RestartAllContainersOnContainerExits}]}
    exitCodes: {required: true}
  core.ContainerRestartRuleOnExitCodes:
    operator: {required: true, enum: [In, NotIn]}

  core.ContainerResources:
    limits: &amounts
      - {keyFormat: container-resource, format: resource-amount, min: 0}
      - {until: 1.9, unless: LocalStorageCapacityIsolation, keyFormat: container-resource-without-storage}
    requests: *amounts
    claims: {gate: DynamicResourceAllocation}
  core.ResourceClaim:
    name: {required: true}
    request: {format: dns-label}

  core.EnvVar:
    name:
      - {required: true, format: strict-env-name}
      - {when: RelaxedEnvironmentVariableValidation, format: env-name}
  core.EnvVarSource:
    fieldRef: {as: core.EnvFieldSelector}
    fileKeyRef: {gate: EnvFiles}
  core.EnvFieldSelector:
    apiVersion: {enum: [v1]}
    fieldPath:
      - {required: true, format: env-field-without-ip-lists}
      - {since: 1.17, format: env-field-without-host-ips}
      - {when: PodHostIPs, format: env-field}
  core.ResourceFieldSelector:
    resource:
      - {required: true, format: exposed-compute-resource}
      - {when: LocalStorageCapacityIsolation, format: exposed-resource-without-huge-pages}
      - {since: 1.23, when: DownwardAPIHugePages, format: exposed-resource}
  core.ConfigMapKeySelector: &key-selector
    name: {required: true, format: dns-subdomain}
    key: {required: true, format: config-key}
  core.SecretKeySelector: *key-selector
  core.FileKeySelector:
    volumeName: {required: true, format: dns-label}
    path: {required: true, format: path-without-backsteps}
    key: {required: true, format: env-name}
    optional: {default: false}
  core.EnvFromSource:
    prefix:
      - {format: strict-env-name}
      - {when: RelaxedEnvironmentVariableValidation, format: env-name}
  core.ConfigMapEnvSource: &env-source
    name: {required: true, format: env-source-name}
  core.SecretEnvSource: *env-source

  # The server never drops the grace period of a readiness probe, whatever the gate.
  core.ReadinessProbe: &probe
    initialDelaySeconds: {min: 0}
    timeoutSeconds: {min: 0}
    periodSeconds: {min: 0}
    successThreshold: {min: 0}
    failureThreshold: {min: 0}
  core.Probe:
    <<: *probe
    terminationGracePeriodSeconds: {gate: ProbeTerminationGracePeriod, pointer: true, min: 1}
  core.Lifecycle:
    stopSignal: {gate: ContainerStopSignals}
  core.LifecycleHandler:
    sleep: {gate: PodLifecycleSleepAction}
  core.SleepAction:
    seconds:
      - {min: 0}
      - {unless: PodLifecycleSleepActionAllowZero, required: true, pointer: true, min: 1}
  core.ExecAction:
    command: {required: true}
  core.HTTPGetAction:
    port: &probed-port {required: true, format: port-name, min: 1, max: 65535}
    scheme: {enum: [HTTP, HTTPS]}
    protocol: {gate: H2CContainerProbe, enum: [HTTP1, HTTP2]}
  core.HTTPHeader:
    name: {required: true, format: http-header-name}
  core.TCPSocketAction:
    port: *probed-port
  core.GRPCAction:
    port: {required: true, min: 1, max: 65535}
    service: {default: ""}
    mode: {gate: GRPCContainerProbeTLS, enum: [Plaintext, TLS]}

  core.VolumeMount:
    name: {required: true}
    mountPath: {required: true}
    subPath: {format: descending-path}
    subPathExpr: {gate: VolumeSubpathEnvExpansion, format: descending-path}
    mountPropagation: {gate: MountPropagation, pointer: true, enum: [None, HostToContainer, Bidirectional]}
    recursiveReadOnly: {gate: RecursiveReadOnlyMounts, pointer: true, enum: [Disabled, IfPossible, Enabled]}
    bindMountOptions: {gate: VolumeBindMountOptions, enum: [noexec, nodev, nosuid]}
  core.VolumeDevice:
    name: {required: true}
    devicePath: {required: true, format: path-without-backsteps}

  core.SecurityContext:
    runAsUser:
      - {min: 0}
      - {since: 1.11, max: 2147483647}
    runAsGroup: {gate: RunAsGroup, pointer: true, min: 0, max: 2147483647}
    procMount:
      - {default: Default}
      - {when: ProcMountType, pointer: true, enum: [Default, Unmasked]}
  core.SeccompProfile:
    type: {required: true, enum: [RuntimeDefault, Localhost, Unconfined]}
    localhostProfile: {format: descending-path}
  core.AppArmorProfile:
    type: {required: true, enum: [RuntimeDefault, Localhost, Unconfined]}
    localhostProfile: {pointer: true, format: apparmor-profile-name}
  core.WindowsSecurityContextOptions:
    gmsaCredentialSpec: {gate: WindowsGMSA, pointer: true, format: gmsa-credential-spec}
    gmsaCredentialSpecName: {gate: WindowsGMSA, pointer: true, format: dns-subdomain}
    runAsUserName: {gate: WindowsRunAsUserName, pointer: true, format: windows-user}
    hostProcess: {gate: WindowsHostProcessContainers, gateRefuses: true, pointer: true}

behaviours:
  # A resource that cannot be overcommitted needs a limit, and an extended one may not start with "requests.".
  strict_extended_resources: {since: 1.10}
  whole_huge_pages: {since: 1.21}
  restart_policy_dropped_with_rules: {since: 1.34, withoutGate: ContainerRestartRules}
  init_container_restart_on_resize_refused: {since: 1.36}
