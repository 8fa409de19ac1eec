# Volumes, claims, storage classes and CSI objects. The sources that pods share are in the pod tables.
# Source: kubernetes/kubernetes, pkg/apis/{core,storage}/validation, pkg/api/persistentvolume{,claim}, and the recorded verdicts.
fields:
  core.PersistentVolumeClaim:
    spec: &required {required: true}
  core.PersistentVolumeClaimSpec:
    accessModes: &access-modes
      required: true
      enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, {value: ReadWriteOncePod, gate: ReadWriteOncePod}]
    resources: {required: true, as: core.VolumeResourceRequirements}
    storageClassName: {format: dns-subdomain}
    volumeMode: &volume-mode {gate: BlockVolume, default: Filesystem, pointer: true, enum: [Block, Filesystem]}
    dataSource:
      - {as: core.VolumeDataSource}
      - {until: 1.14, gate: VolumeSnapshotDataSource}
      - {since: 1.15, until: 1.15, gate: VolumePVCDataSource}
    dataSourceRef: {gate: AnyVolumeDataSource, as: core.VolumeDataSourceRef, serverSet: true}
    volumeAttributesClassName: {gate: VolumeAttributesClass, format: dns-subdomain}
  core.VolumeResourceRequirements:
    claims: {below: decoded}
  core.VolumeDataSourceRef:
    apiGroup: {since: 1.29, format: dns-subdomain}
    kind: *required
    name: *required
    namespace: {when: CrossNamespaceVolumeDataSource, format: dns-label}

  core.PersistentVolume:
    spec: *required
  core.PersistentVolumeSpec:
    accessModes: *access-modes
    capacity: *required
    persistentVolumeReclaimPolicy: {enum: [Delete, Recycle, Retain]}
    storageClassName: {format: dns-subdomain}
    volumeMode: *volume-mode
    volumeAttributesClassName:
      - {when: VolumeAttributesClass, pointer: true, format: dns-subdomain}
      - {since: 1.31, gate: VolumeAttributesClass}
    local: {gate: PersistentLocalVolumes, gateRefuses: true}
    csi: {gate: CSIPersistentVolume, gateRefuses: true}
    cephfs: {deprecated: {since: 1.28, advice: use the CephFS CSI driver; the plugin is gone from 1.31}}
    rbd: {deprecated: {since: 1.28, advice: use the Ceph RBD CSI driver; the plugin is gone from 1.31}}
    glusterfs: {deprecated: {since: 1.25, advice: use a CSI driver; the plugin is gone from 1.26}}
    storageos: {deprecated: {since: 1.22, advice: use a CSI driver; the plugin is gone from 1.25}}
    flocker: {deprecated: {since: 1.22, advice: use a CSI driver; the plugin is gone from 1.25}}
    quobyte: {deprecated: {since: 1.22, advice: use the Quobyte CSI driver; the plugin is gone from 1.25}}
    scaleIO: {deprecated: {since: 1.16, advice: use a CSI driver; the plugin is gone from 1.22}}
    photonPersistentDisk: {deprecated: {since: 1.11, advice: use a CSI driver; the plugin is gone from 1.16}}
  core.VolumeNodeAffinity:
    required: *required
  core.LocalVolumeSource:
    path: {required: true, format: path-without-backsteps}
  core.CSIPersistentVolumeSource:
    driver: [*required, {since: 1.13, format: csi-driver}]
    volumeHandle: *required
    controllerPublishSecretRef: &secret {as: core.CSISecretReference}
    nodePublishSecretRef: *secret
    controllerExpandSecretRef: [*secret, {gate: ExpandCSIVolumes}]
    nodeExpandSecretRef: [*secret, {gate: CSINodeExpandSecret}]
  core.CSISecretReference:
    name: [{required: true, format: dns-label}, {since: 1.27, format: dns-subdomain}]
    namespace: {required: true, format: dns-label}
  core.AzureFilePersistentVolumeSource:
    secretName: *required
    shareName: *required
    secretNamespace: {pointer: true, format: not-empty}
  core.CephFSPersistentVolumeSource:
    monitors: *required
  core.CinderPersistentVolumeSource:
    volumeID: *required
    secretRef: {as: core.FullSecretReference}
  core.FullSecretReference:
    name: *required
    namespace: *required
  core.FlexPersistentVolumeSource:
    driver: *required
  core.GlusterfsPersistentVolumeSource:
    endpoints: *required
    path: *required
    endpointsNamespace: {pointer: true, format: dns-label}
  core.ISCSIPersistentVolumeSource:
    targetPortal: *required
    iqn: {required: true, format: iscsi-name}
    initiatorName: {pointer: true, format: iscsi-name}
    secretRef: {as: core.VolumeSecretReference}
    lun: {min: 0, max: 255}
  core.RBDPersistentVolumeSource:
    monitors: *required
    image: *required
  core.ScaleIOPersistentVolumeSource:
    gateway: *required
    system: *required
    volumeName: *required
  core.StorageOSPersistentVolumeSource:
    volumeName: {required: true, format: dns-label}
    volumeNamespace: {format: dns-label}
    secretRef: {as: core.FullSecretReference}

  storage.StorageClass:
    provisioner: {required: true, format: annotation-key}
    reclaimPolicy: {enum: [Delete, Retain]}
    allowVolumeExpansion: {gate: ExpandPersistentVolumes, pointer: true}
    volumeBindingMode: {gate: VolumeScheduling, default: Immediate, pointer: true, enum: [Immediate, WaitForFirstConsumer]}
    allowedTopologies: {until: 1.11, gate: DynamicProvisioningScheduling}
    parameters: {keyFormat: not-empty}
  core.TopologySelectorTerm:
    matchLabelExpressions: {unique: key}
  core.TopologySelectorLabelRequirement:
    key: {required: true, format: qualified-name}
    values: *required

  storage.CSIDriverSpec:
    volumeLifecycleModes: {gate: CSIInlineVolume, default: [Persistent], enum: [Persistent, Ephemeral]}
    storageCapacity: {gate: CSIStorageCapacity, default: false}
    fsGroupPolicy: {gate: CSIVolumeFSGroupPolicy, default: ReadWriteOnceWithFSType, pointer: true, enum: [ReadWriteOnceWithFSType, File, None]}
    tokenRequests: {gate: CSIServiceAccountToken, unique: audience}
    requiresRepublish: {gate: CSIServiceAccountToken, default: false}
    seLinuxMount: {gate: SELinuxMountReadWriteOncePod, default: false}
    nodeAllocatableUpdatePeriodSeconds: {gate: MutableCSINodeAllocatableCount, pointer: true, min: 10}
    serviceAccountTokenInSecrets: {gate: CSIServiceAccountTokenSecrets}
    preventPodSchedulingIfMissing: {gate: VolumeLimitScaling, default: false}
  storage.TokenRequest:
    expirationSeconds: {pointer: true, min: 600, max: 4294967296}
  storage.CSINodeSpec:
    drivers: {unique: name}
  storage.CSINodeDriver:
    name: {required: true, format: csi-driver}
    nodeID: *required
  storage.CSIStorageCapacity:
    storageClassName: {required: true, format: dns-subdomain}
  storage.VolumeAttachment:
    spec: *required
  storage.VolumeAttachmentSpec:
    attacher: [*required, {apiVersions: [storage.k8s.io/v1], format: csi-driver}]
    nodeName: {required: true, format: dns-subdomain}
    source: *required
  storage.VolumeAttachmentSource:
    persistentVolumeName: [{pointer: true, format: not-empty}, {apiVersions: [storage.k8s.io/v1], format: dns-subdomain}]
    inlineVolumeSpec: {below: decoded}
  storage.VolumeAttributesClass:
    driverName: {required: true, format: annotation-key}
    parameters: {required: true, keyFormat: not-empty}

formats:
  csi-driver:
    patterns: ['(?i)^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 63
    must: be a domain name of at most 63 characters, such as disk.csi.example.com
  not-empty:
    patterns: ['(?s).']
    must: not be empty
