# The volumes of a pod. Source: kubernetes/kubernetes, pkg/apis/core/validation, pkg/api/pod/{util,warnings}.go, and the recorded verdicts.
fields:
  core.Volume:
    name: {required: true, format: dns-label}
    csi: {gate: CSIInlineVolume}
    ephemeral: {gate: GenericEphemeralVolume}
    image: {gate: ImageVolume}
    gitRepo:
      since: 1.11
      deprecated: {since: 1.11, advice: clone into an emptyDir from an init container; nodes refuse gitRepo by default from 1.33}
    photonPersistentDisk: {since: 1.11, deprecated: {since: 1.11, advice: use a CSI driver; this volume does not work from 1.16}}
    scaleIO: {since: 1.16, deprecated: {since: 1.16, advice: use a CSI driver; this volume does not work from 1.22}}
    flocker: &gone-in-1-25 {since: 1.22, deprecated: {since: 1.22, advice: use a CSI driver; this volume does not work from 1.25}}
    quobyte: *gone-in-1-25
    storageos: *gone-in-1-25
    glusterfs: {since: 1.25, deprecated: {since: 1.25, advice: use a CSI driver; this volume does not work from 1.26}}
    cephfs: &gone-in-1-31 {since: 1.28, deprecated: {since: 1.28, advice: use the Ceph CSI driver; this volume does not work from 1.31}}
    rbd: *gone-in-1-31

  core.EmptyDirVolumeSource:
    sizeLimit: {gate: LocalStorageCapacityIsolation, format: resource-amount, min: 0}
    mode: {gate: EmptyDirVolumeMode, pointer: true, min: 0, max: 1023}
  core.HostPathVolumeSource:
    path: {required: true, format: path-without-backsteps}
    type: {enum: [Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice]}
  core.PersistentVolumeClaimVolumeSource:
    claimName: {required: true}
  core.EphemeralVolumeSource:
    volumeClaimTemplate: {required: true}
  core.PersistentVolumeClaimTemplate:
    metadata: {as: core.ClaimTemplateMeta}
    spec: {required: true}
  core.ClaimTemplateMeta:
    labels: {keyFormat: qualified-name, format: label-value}
    annotations: {keyFormat: annotation-key}
  core.ImageVolumeSource:
    pullPolicy: {enum: [Always, IfNotPresent, Never]}
  core.CSIVolumeSource:
    driver: {required: true, format: inline-csi-driver}
    nodePublishSecretRef: {as: core.InlineCSISecretReference}
  core.InlineCSISecretReference:
    name: {required: true, format: dns-subdomain}

  core.SecretVolumeSource:
    secretName: {required: true}
    defaultMode: &mode {min: 0, max: 511}
    defaultUser: &user {gate: AtomicWriteVolumeUserFields, pointer: true, min: 0, max: 2147483647}
  core.ConfigMapVolumeSource:
    name: {required: true}
    defaultMode: *mode
    defaultUser: *user
  core.KeyToPath:
    key: {required: true}
    path: &file {required: true, format: projected-path}
    mode: *mode
    user: *user
  core.DownwardAPIVolumeSource:
    defaultMode: *mode
    defaultUser: *user
  core.DownwardAPIVolumeFile:
    path: *file
    mode: *mode
    user: *user
    fieldRef: {as: core.VolumeFieldSelector}
  core.VolumeFieldSelector:
    apiVersion: {enum: [v1]}
    fieldPath: {required: true, format: volume-field}
  core.ProjectedVolumeSource:
    defaultMode: *mode
    defaultUser: *user
  core.VolumeProjection:
    serviceAccountToken: {gate: TokenRequestProjection, gateRefuses: true}
    clusterTrustBundle: {gate: ClusterTrustBundleProjection}
    podCertificate: {gate: PodCertificateRequest}
  core.SecretProjection:
    name: {required: true}
  core.ConfigMapProjection:
    name: {required: true}
  core.ServiceAccountTokenProjection:
    path:
      - {required: true}
      - {since: 1.30, format: projected-path}
    expirationSeconds: {pointer: true, min: 600, max: 4294967296}
    user: *user
  core.ClusterTrustBundleProjection:
    path: *file
    user: *user
  core.PodCertificateProjection:
    signerName: {required: true}
    keyType: {required: true, enum: [RSA3072, RSA4096, ECDSAP256, ECDSAP384, ECDSAP521, ED25519]}
    maxExpirationSeconds: {pointer: true, min: 3600, max: 7862400}
    credentialBundlePath: {format: projected-path}
    keyPath: {format: projected-path}
    certificateChainPath: {format: projected-path}
    user: *user

  core.AWSElasticBlockStoreVolumeSource:
    volumeID: {required: true}
    partition: &byte {min: 0, max: 255}
  core.AzureDiskVolumeSource:
    diskName: {required: true}
    diskURI: {required: true}
    cachingMode: {pointer: true, enum: [None, ReadOnly, ReadWrite]}
    kind: {pointer: true, enum: [Shared, Dedicated, Managed]}
  core.AzureFileVolumeSource:
    secretName: {required: true}
    shareName: {required: true}
  core.CephFSVolumeSource:
    monitors: {required: true}
  core.CinderVolumeSource:
    volumeID: {required: true}
    secretRef: {as: core.VolumeSecretReference}
  core.VolumeSecretReference:
    name: {required: true}
  core.FlexVolumeSource:
    driver: {required: true}
  core.FlockerVolumeSource:
    datasetName: {format: flocker-dataset}
  core.GCEPersistentDiskVolumeSource:
    pdName: {required: true}
    partition: *byte
  core.GitRepoVolumeSource:
    repository: {required: true}
    directory: {format: descending-path}
  core.GlusterfsVolumeSource:
    endpoints: {required: true}
    path: {required: true}
  core.ISCSIVolumeSource:
    targetPortal: {required: true}
    iqn: {required: true, format: iscsi-name}
    initiatorName: {pointer: true, format: iscsi-name}
    lun: *byte
  core.NFSVolumeSource:
    server: {required: true}
    path: {required: true, format: rooted-path}
  core.PhotonPersistentDiskVolumeSource:
    pdID: {required: true}
  core.PortworxVolumeSource:
    volumeID: {required: true}
  core.QuobyteVolumeSource:
    registry: {required: true, format: quobyte-registry}
    volume: {required: true}
  core.RBDVolumeSource:
    monitors: {required: true}
    image: {required: true}
  core.ScaleIOVolumeSource:
    gateway: {required: true}
    system: {required: true}
    volumeName: {required: true}
  core.StorageOSVolumeSource:
    volumeName: {required: true, format: dns-label}
    volumeNamespace: {format: dns-label}
    secretRef: {as: core.VolumeSecretReference}
  core.VsphereVirtualDiskVolumeSource:
    volumePath: {required: true}
