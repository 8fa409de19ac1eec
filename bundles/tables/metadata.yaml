# Any object's metadata, and label selectors.
# Source: k8s.io/apimachinery, pkg/api/validation and pkg/apis/meta/v1/validation, and the recorded verdicts.
fields:
  meta.ObjectMeta:
    labels: {keyFormat: qualified-name, format: label-value}
    annotations: {keyFormat: annotation-key}
    finalizers: {format: qualified-name}
    initializers: {gate: Initializers, below: decoded}
    managedFields: {below: decoded, serverSet: true}
  meta.OwnerReference:
    apiVersion: {required: true, format: api-version}
    kind: {required: true}
    name: {required: true}
    uid: {required: true}
  meta.LabelSelector:
    matchLabels: &match-labels {keyFormat: qualified-name, format: label-value}
  meta.LabelSelectorRequirement: &requirement
    key: {required: true, format: qualified-name}
    operator: {required: true, enum: [In, NotIn, Exists, DoesNotExist]}
    values: {since: 1.26, format: label-value}

  # The server compiles these selectors, which has always refused a malformed value.
  meta.CompiledSelector:
    matchLabels: *match-labels
    matchExpressions: {as: meta.CompiledRequirement}
  meta.CompiledRequirement:
    <<: *requirement
    values: {format: label-value}
  apps.DaemonSetSpec: &compiled
    selector: {as: meta.CompiledSelector}
  apps.DeploymentSpec: *compiled
  apps.ReplicaSetSpec: *compiled
  apps.StatefulSetSpec: *compiled
  rbac.AggregationRule:
    clusterRoleSelectors: {as: meta.CompiledSelector}

  core.ServiceAccount:
    secrets: {as: core.ServiceAccountSecret}

formats:
  api-version:
    patterns: ['^([^/]*/)?[^/]+$']
    must: be a version such as v1, or a group and a version such as apps/v1
  cron-job-name:
    patterns: &subdomain ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 52
    must: be at most 52 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part
  job-name:
    patterns: *subdomain
    maxLength: 63
    must: be at most 63 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part

behaviours:
  repeated_owners_dropped: {since: "1.20", source: recorded verdicts; 1.19 is taken to be as 1.18}
  relaxed_service_names: {gate: RelaxedServiceNameValidation}

tables:
  # The format of a name, by the family of its kind. Any other kind takes a dns-subdomain.
  name_formats:
    - {family: apiregistration.APIService, format: path-segment}
    - {family: apps.StatefulSet, format: dns-label, since: 1.27}
    - {family: batch.CronJob, format: cron-job-name}
    - {family: batch.Job, format: job-name}
    - {family: certificates.CertificateSigningRequest, format: path-segment}
    - {family: certificates.ClusterTrustBundle, format: path-segment}
    - {family: coordination.LeaseCandidate, format: config-key}
    - {family: core.Event, format: path-segment}
    - {family: core.Namespace, format: dns-label}
    - {family: core.Service, format: dns-1035-label}
    - {family: events.Event, format: path-segment}
    - {family: networking.IPAddress, format: ip}
    - {family: policy.PodDisruptionBudget, format: path-segment}
    - {family: rbac.ClusterRole, format: path-segment}
    - {family: rbac.ClusterRoleBinding, format: path-segment}
    - {family: rbac.Role, format: path-segment}
    - {family: rbac.RoleBinding, format: path-segment}
    - {family: storage.CSIDriver, format: csi-driver, until: 1.19}

  # The API groups whose kinds are requests, which need no name.
  nameless_groups: [authentication.k8s.io, authorization.k8s.io, authorization.openshift.io]

  # The kinds, or whole groups, where a finalizer needs a domain. Elsewhere any qualified name will do.
  strict_finalizers:
    - {group: ""}
    - {group: apps}
    - {group: autoscaling}
    - {group: batch}
    - {group: discovery.k8s.io}
    - {group: extensions}
    - {group: flowcontrol.apiserver.k8s.io}
    - {group: networking.k8s.io}
    - {group: policy, kind: PodSecurityPolicy}
    - {group: rbac.authorization.k8s.io}
    - {group: resource.k8s.io}
    - {group: scheduling.k8s.io}
    - {group: storage.k8s.io, kind: StorageClass}
    - {group: storage.k8s.io, since: 1.20}

  # Fields that the server knows, and clears whatever their value.
  discarded_fields:
    - {family: meta.ObjectMeta, field: clusterName}
    - {family: core.ServiceAccountSecret, field: apiVersion}
    - {family: core.ServiceAccountSecret, field: fieldPath}
    - {family: core.ServiceAccountSecret, field: kind}
    - {family: core.ServiceAccountSecret, field: namespace}
    - {family: core.ServiceAccountSecret, field: resourceVersion}
    - {family: core.ServiceAccountSecret, field: uid}
    - {family: core.VolumeResourceRequirements, field: claims}
    - {family: discovery.Endpoint, field: deprecatedTopology}

  # Annotations that the server warns of, or that no longer have an effect, by the kind that they are on.
  deprecated_annotations:
    - {kind: Ingress, key: kubernetes.io/ingress.class, since: 1.18, advice: use spec.ingressClassName}
    - {kind: PersistentVolume, key: volume.beta.kubernetes.io/mount-options, since: 1.31, advice: use spec.mountOptions}
    - {kind: PersistentVolume, key: volume.beta.kubernetes.io/storage-class, since: 1.8, advice: use spec.storageClassName}
    - {kind: PersistentVolumeClaim, key: volume.beta.kubernetes.io/storage-class, since: 1.8, advice: use spec.storageClassName}
    - {kind: Service, key: service.alpha.kubernetes.io/tolerate-unready-endpoints, since: 1.11, advice: use spec.publishNotReadyAddresses}
    - {kind: Service, key: service.kubernetes.io/topology-aware-hints, since: 1.27, advice: use service.kubernetes.io/topology-mode}
    - {kind: ServiceAccount, key: kubernetes.io/enforce-mountable-secrets, since: 1.32, advice: keep the secrets in a namespace of their own}
