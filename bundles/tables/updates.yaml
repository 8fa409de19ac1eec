# What a server does on an update of a built-in kind. Source: kubernetes/kubernetes, the Validate*Update functions under
# pkg/apis, their defaults.go, the strategies under pkg/registry, and recorded updates.
behaviours:
  # Server-side apply fills in the default of a key that an item of a list omits.
  list_key_defaults: {since: 1.20}
  # An update that leaves clusterIP empty keeps the allocated address.
  service_keeps_allocations: {since: 1.22}
  # Fields that the new type of a Service has no use for are dropped, not refused.
  service_drops_by_type: {since: 1.20}
  job_prefixed_labels: {since: 1.27}
  # A template with hostNetwork gets host ports, not only a Pod.
  template_host_ports: {until: 1.27}
  # A claim without a class may be given one.
  claim_takes_late_class: {since: 1.26}

tables:
  # Each row names a field of a kind that an update may not change. In paths, * stands for any index.
  #   except: paths below it that may change     once: it may be set while it is unset
  #   while: a field of the stored object that must be true for the row to hold, or with a leading ! must not be
  #   notIn: API versions through which it may change     advice: the way out, if not to make the object anew
  immutable_fields:
    - {kind: Deployment, path: spec.selector, notIn: &old-workloads [extensions/v1beta1, apps/v1beta1], advice: orphan}
    - {kind: DaemonSet, path: spec.selector, notIn: *old-workloads, advice: orphan}
    - {kind: ReplicaSet, path: spec.selector, notIn: *old-workloads, advice: orphan}
    - {kind: StatefulSet, path: spec.selector, advice: orphan}
    - {kind: StatefulSet, path: spec.serviceName, advice: orphan}
    - {kind: StatefulSet, path: spec.podManagementPolicy, advice: orphan}
    - {kind: StatefulSet, path: spec.volumeClaimTemplates, advice: orphan}
    - {kind: StatefulSet, path: spec.revisionHistoryLimit, until: 1.32, advice: orphan}
    - {kind: ControllerRevision, path: data}

    - {kind: Job, path: spec.selector}
    - {kind: Job, path: spec.template, while: "!spec.suspend", advice: rerun}
    - {kind: Job, path: spec.template, while: spec.suspend, until: 1.22, advice: rerun}
    - kind: Job
      path: spec.template
      while: spec.suspend
      since: 1.23
      until: 1.35
      advice: rerun
      except: [metadata.labels, metadata.annotations, spec.affinity.nodeAffinity, spec.nodeSelector, spec.tolerations, spec.schedulingGates]
    - kind: Job
      path: spec.template
      while: spec.suspend
      since: 1.36
      advice: rerun
      except: [metadata.labels, metadata.annotations, spec.affinity.nodeAffinity, spec.nodeSelector, spec.tolerations, spec.schedulingGates,
        spec.containers.*.resources, spec.initContainers.*.resources]
    - {kind: Job, path: spec.completions, until: 1.26}
    - {kind: Job, path: spec.completionMode}
    - {kind: Job, path: spec.podFailurePolicy}
    - {kind: Job, path: spec.backoffLimitPerIndex}
    - {kind: Job, path: spec.managedBy}
    - {kind: Job, path: spec.successPolicy}

    - kind: Pod
      path: spec
      while: "!spec.schedulingGates"
      except: [containers.*.image, initContainers.*.image, activeDeadlineSeconds, tolerations, schedulingGates]
    - kind: Pod
      path: spec
      while: spec.schedulingGates
      except: [containers.*.image, initContainers.*.image, activeDeadlineSeconds, tolerations, schedulingGates, nodeSelector, affinity.nodeAffinity]

    - {kind: ConfigMap, path: data, while: immutable}
    - {kind: ConfigMap, path: binaryData, while: immutable}
    - {kind: ConfigMap, path: immutable, while: immutable}
    - {kind: Secret, path: data, while: immutable}
    - {kind: Secret, path: immutable, while: immutable}
    - {kind: Secret, path: type}
    - {kind: Node, path: spec.podCIDR, once: true}
    - {kind: Node, path: spec.podCIDRs, once: true}
    - {kind: Node, path: spec.providerID, once: true}
    - {kind: Node, path: spec.externalID}
    - {kind: PriorityClass, path: value}
    - {kind: PriorityClass, path: preemptionPolicy}
    - {kind: RuntimeClass, path: handler}
    - {kind: RuntimeClass, path: spec.runtimeHandler}
    - {kind: PodDisruptionBudget, path: spec, until: 1.14}
    - {kind: RoleBinding, path: roleRef}
    - {kind: ClusterRoleBinding, path: roleRef}
    - {kind: ClusterTrustBundle, path: spec.signerName}
    - {kind: PodCertificateRequest, path: spec}
    - {kind: LeaseCandidate, path: spec.leaseName}

    - {kind: IngressClass, path: spec.controller}
    - {kind: EndpointSlice, path: addressType}
    - {kind: IPAddress, path: spec.parentRef}
    - {kind: ServiceCIDR, path: spec.cidrs, until: 1.32}
    - {kind: Route, path: spec.wildcardPolicy}

    - kind: PersistentVolumeClaim
      path: spec
      advice: migrate
      except: [resources.requests.storage, volumeName, storageClassName, volumeAttributesClassName]
    - {kind: PersistentVolumeClaim, path: spec.resources.requests.storage, until: 1.10, advice: migrate}
    - {kind: PersistentVolumeClaim, path: spec.volumeName, once: true, advice: migrate}
    - kind: PersistentVolume
      path: spec
      advice: migrate
      except: [capacity, accessModes, claimRef, persistentVolumeReclaimPolicy, storageClassName, mountOptions, nodeAffinity,
        volumeAttributesClassName, csi.controllerExpandSecretRef]
    - {kind: PersistentVolume, path: spec.csi.controllerExpandSecretRef, once: true, advice: migrate}
    - {kind: PersistentVolume, path: spec.nodeAffinity, once: true, advice: migrate}
    - {kind: StorageClass, path: provisioner}
    - {kind: StorageClass, path: parameters}
    - {kind: StorageClass, path: reclaimPolicy}
    - {kind: StorageClass, path: volumeBindingMode}
    - {kind: VolumeAttributesClass, path: driverName}
    - {kind: VolumeAttributesClass, path: parameters}
    - {kind: VolumeAttachment, path: spec}
    - {kind: CSIStorageCapacity, path: nodeTopology}
    - {kind: CSIStorageCapacity, path: storageClassName}
    - {kind: CSIDriver, path: spec.attachRequired}
    - {kind: CSIDriver, path: spec.volumeLifecycleModes}
    - {kind: CSIDriver, path: spec.fsGroupPolicy, until: 1.29}
    - {kind: CSIDriver, path: spec.podInfoOnMount, until: 1.29}
    - {kind: CSIDriver, path: spec.storageCapacity, until: 1.22}
    - {kind: CSIDriver, path: spec, until: 1.20, except: [attachRequired, volumeLifecycleModes, fsGroupPolicy, podInfoOnMount, storageCapacity]}

    - {kind: ResourceClaim, path: spec}
    - {kind: ResourceClaimTemplate, path: spec}
    - {kind: ResourceSlice, path: spec.driver}
    - {kind: ResourceSlice, path: spec.nodeName}
    - {kind: ResourceSlice, path: spec.pool.name}

  # The defaults that do not depend on other fields, by type. Package apply has those that do.
  defaults:
    core.PodSpec: {dnsPolicy: ClusterFirst, restartPolicy: Always, securityContext: {}, terminationGracePeriodSeconds: 30, schedulerName: default-scheduler}
    core.Container: &container {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
    core.EphemeralContainer: *container
    core.ContainerPort: {protocol: TCP}
    core.Probe: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
    core.HTTPGetAction: {path: /, scheme: HTTP}
    core.GRPCAction: {service: ""}
    core.ObjectFieldSelector: {apiVersion: v1}
    core.FileKeySelector: {optional: false}
    core.SecretVolumeSource: &mode {defaultMode: 420}
    core.ConfigMapVolumeSource: *mode
    core.DownwardAPIVolumeSource: *mode
    core.ProjectedVolumeSource: *mode
    core.ServiceAccountTokenProjection: {expirationSeconds: 3600}
    core.HostPathVolumeSource: {type: ""}
    core.RBDVolumeSource: &rbd {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
    core.RBDPersistentVolumeSource: *rbd
    core.ISCSIVolumeSource: &iscsi {iscsiInterface: default}
    core.ISCSIPersistentVolumeSource: *iscsi
    core.ScaleIOVolumeSource: &scale-io {storageMode: ThinProvisioned, fsType: xfs}
    core.ScaleIOPersistentVolumeSource: *scale-io
    core.AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, readOnly: false, kind: Shared}
    core.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
    core.PersistentVolumeSpec: {volumeMode: Filesystem, persistentVolumeReclaimPolicy: Retain}
    core.Secret: {type: Opaque}
    core.ServiceSpec: {type: ClusterIP, sessionAffinity: None}
    core.ServicePort: {protocol: TCP}
    core.ReplicationControllerSpec: {replicas: 1}
    apps.DeploymentSpec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {}}
    apps.DeploymentStrategy: {type: RollingUpdate}
    apps.RollingUpdateDeployment: {maxUnavailable: 25%, maxSurge: 25%}
    apps.DaemonSetSpec: {revisionHistoryLimit: 10, updateStrategy: {}}
    apps.DaemonSetUpdateStrategy: {type: RollingUpdate}
    apps.RollingUpdateDaemonSet: {maxUnavailable: 1, maxSurge: 0}
    apps.ReplicaSetSpec: {replicas: 1}
    apps.StatefulSetSpec: {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady, updateStrategy: {}}
    apps.RollingUpdateStatefulSetStrategy: {partition: 0}
    batch.PodFailurePolicyOnPodConditionsPattern: {status: "True"}
    rbac.RoleRef: {apiGroup: rbac.authorization.k8s.io}
    scheduling.PriorityClass: {preemptionPolicy: PreemptLowerPriority}
    storage.StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
    storage.CSIDriverSpec: {attachRequired: true, podInfoOnMount: false, storageCapacity: false, requiresRepublish: false,
      fsGroupPolicy: ReadWriteOnceWithFSType, volumeLifecycleModes: [Persistent]}
    resource.DeviceToleration: {operator: Equal}
    networking.NetworkPolicyPort: {protocol: TCP}
    openshift-route.RouteSpec: {wildcardPolicy: None}

  # The lists that server-side apply merges by key, and in which validation allows a key twice. No key means a set.
  # An item may omit a key only if it is among the defaults, as is each key that Go's type always writes.
  # A row with a kind or an apiVersion holds only for that. The type "schema" is a node of a CRD's schema.
  list_keys:
    - {type: meta.ObjectMeta, field: ownerReferences, keys: [uid]}
    - {type: meta.ObjectMeta, field: finalizers}
    - {type: core.PodSpec, field: hostAliases, keys: [ip], until: 1.29}
    - {type: core.PodSpec, field: hostAliases, keys: [ip], defaults: {ip: ""}, since: 1.30}
    - {type: core.PodSpec, field: imagePullSecrets, keys: [name], until: 1.29}
    - {type: core.PodSpec, field: imagePullSecrets, keys: [name], defaults: {name: ""}, since: 1.30}
    - {type: core.Container, field: env, keys: [name], defaults: {name: ""}}
    - {type: core.Container, field: ports, keys: [containerPort, protocol], defaults: {containerPort: 0, protocol: TCP}}
    - {type: core.ServiceSpec, field: ports, keys: [port, protocol], until: 1.19}
    - {type: core.ServiceAccount, field: secrets, keys: [name]}
    - {type: discovery.Endpoint, field: addresses}
    - {type: storage.CSIDriverSpec, field: volumeLifecycleModes, since: 1.18}
    - {type: flowcontrol.ResourcePolicyRule, field: verbs}
    - {type: flowcontrol.ResourcePolicyRule, field: apiGroups}
    - {type: flowcontrol.ResourcePolicyRule, field: resources}
    - {type: flowcontrol.ResourcePolicyRule, field: namespaces}
    - {type: flowcontrol.NonResourcePolicyRule, field: verbs}
    - {type: flowcontrol.NonResourcePolicyRule, field: nonResourceURLs}
    - {type: schema, field: x-kubernetes-validations, keys: [rule], defaults: {rule: ""}, since: 1.23}
    - {type: admissionregistration.ValidatingAdmissionPolicySpec, field: variables, keys: [name], defaults: {name: ""}}
    - {type: admissionregistration.ValidatingWebhookConfiguration, field: webhooks, keys: [name], apiVersion: admissionregistration.k8s.io/v1beta1}
    - {type: admissionregistration.MutatingWebhookConfiguration, field: webhooks, keys: [name], apiVersion: admissionregistration.k8s.io/v1beta1}
    # A StatefulSet's template was not validated before 1.34.
    - {type: core.PodSpec, field: containers, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: initContainers, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: ephemeralContainers, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: volumes, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: schedulingGates, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: resourceClaims, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.PodSpec, field: topologySpreadConstraints, keys: [topologyKey, whenUnsatisfiable], defaults: {topologyKey: "", whenUnsatisfiable: ""},
      kind: StatefulSet, until: 1.33}
    - {type: core.ResourceRequirements, field: claims, keys: [name], defaults: {name: ""}, kind: StatefulSet, since: 1.27, until: 1.33}
    - {type: core.Container, field: volumeMounts, keys: [mountPath], defaults: {mountPath: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.Container, field: volumeDevices, keys: [devicePath], defaults: {devicePath: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.EphemeralContainer, field: volumeMounts, keys: [mountPath], defaults: {mountPath: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.EphemeralContainer, field: volumeDevices, keys: [devicePath], defaults: {devicePath: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.EphemeralContainer, field: env, keys: [name], defaults: {name: ""}, kind: StatefulSet, until: 1.33}
    - {type: core.EphemeralContainer, field: ports, keys: [containerPort, protocol], defaults: {containerPort: 0, protocol: TCP},
      kind: StatefulSet, since: 1.23, until: 1.33}
