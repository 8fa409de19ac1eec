# What the OpenAPI documents and the lifecycle markers do not say about APIs.
# Sources: pkg/controlplane/instance.go and the storage providers under pkg/registry in kubernetes/kubernetes.
apis:
  # The one beta version that arrived after 1.23 and was on.
  - {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, onByDefault: true}

  # Deprecations with no marker in k8s.io/api's generated files.
  - {apiVersion: apiregistration.k8s.io/v1beta1, deprecated: 1.19}
  - {apiVersion: batch/v2alpha1, deprecated: 1.8}
  - {apiVersion: rbac.authorization.k8s.io/v1alpha1, deprecated: 1.17}
  - {apiVersion: scheduling.k8s.io/v1alpha1, kinds: [PriorityClass], deprecated: 1.14}
  - {apiVersion: v1, kinds: [ComponentStatus], deprecated: 1.19, advice: read the components' own health endpoints}
  - {apiVersion: v1, kinds: [Endpoints], deprecated: 1.33, advice: use discovery.k8s.io/v1 EndpointSlice}
  - {apiVersion: apps.openshift.io/v1, deprecated: 4.14, advice: use apps/v1 Deployment}

  # Kinds that ended with no successor.
  - &pod-security-policy
    apiVersion: policy/v1beta1
    kinds: [PodSecurityPolicy]
    advice: use Pod Security Admission, or an admission webhook
  - {<<: *pod-security-policy, apiVersion: extensions/v1beta1}
  - {apiVersion: settings.k8s.io/v1alpha1, advice: use a mutating admission webhook}
  - {apiVersion: auditregistration.k8s.io/v1alpha1, gate: DynamicAuditing, advice: configure an audit webhook on the API server}
  - {apiVersion: admissionregistration.k8s.io/v1alpha1, kinds: [InitializerConfiguration], advice: use a mutating admission webhook}

  # Kinds that need a feature gate as well.
  - {apiVersion: admissionregistration.k8s.io/v1alpha1, kinds: &validating [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding], gate: ValidatingAdmissionPolicy}
  - {apiVersion: admissionregistration.k8s.io/v1beta1, kinds: *validating, gate: ValidatingAdmissionPolicy}
  - {apiVersion: authentication.k8s.io/v1alpha1, gate: APISelfSubjectReview}
  - {apiVersion: certificates.k8s.io/v1alpha1, kinds: [ClusterTrustBundle], gate: ClusterTrustBundle}
  - {apiVersion: certificates.k8s.io/v1beta1, kinds: [ClusterTrustBundle], gate: ClusterTrustBundle}
  - {apiVersion: certificates.k8s.io/v1alpha1, kinds: [PodCertificateRequest], gate: PodCertificateRequest}
  - {apiVersion: certificates.k8s.io/v1beta1, kinds: [PodCertificateRequest], gate: PodCertificateRequest}
  - {apiVersion: resource.k8s.io/v1alpha1, gate: DynamicResourceAllocation}
  - {apiVersion: resource.k8s.io/v1alpha2, gate: DynamicResourceAllocation}
  - {apiVersion: resource.k8s.io/v1alpha3, gate: DynamicResourceAllocation}
  - {apiVersion: resource.k8s.io/v1beta1, gate: DynamicResourceAllocation}
  - {apiVersion: resource.k8s.io/v1beta2, gate: DynamicResourceAllocation}
  - {apiVersion: storage.k8s.io/v1beta1, kinds: [CSIDriver], gate: CSIDriverRegistry}
  - {apiVersion: storage.k8s.io/v1beta1, kinds: [CSINode], gate: CSINodeInfo}
  - {apiVersion: storagemigration.k8s.io/v1alpha1, gate: StorageVersionMigrator}
  - {apiVersion: storagemigration.k8s.io/v1beta1, gate: StorageVersionMigrator}

families:
  admissionregistration.MutatingWebhook: admissionregistration.Webhook
  admissionregistration.ValidatingWebhook: admissionregistration.Webhook
  core.Handler: core.LifecycleHandler

# Source: the dependencies in pkg/features/kube_features.go, and the code that drops these fields.
gates:
  ClusterTrustBundleProjection: {needs: [ClusterTrustBundle]}
  CrossNamespaceVolumeDataSource: {needs: [AnyVolumeDataSource]}
  DRAAdminAccess: &dra {needs: [DynamicResourceAllocation]}
  DRAConsumableCapacity: *dra
  DRADeviceBindingConditions: *dra
  DRADeviceTaints: *dra
  DRAExtendedResource: *dra
  DRAPartitionableDevices: *dra
  DRAPrioritizedList: *dra
  PodLifecycleSleepActionAllowZero: {needs: [PodLifecycleSleepAction]}
  RestartAllContainersOnContainerExits: {needs: [ContainerRestartRules]}
  UserNamespacesHostNetworkSupport: {needs: [UserNamespacesSupport]}
