# The kinds that make pods. Source: kubernetes/kubernetes, pkg/apis/{core,apps,batch}/validation, their defaults.go,
# the strategies under pkg/registry, and the recorded verdicts.
formats:
  percent-of-all:
    patterns: ['^0*(100|\d?\d)%$']
    must: be a whole number, or a percentage of at most 100%
  positive-percent-of-all:
    patterns: ['^0*(100|[1-9]\d?)%$']
    must: be a whole number, or a percentage from 1% to 100%
  job-controller:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9/\-._~%!$&''()*+,;=:]+$']
    maxLength: 63
    must: be a path with a domain, such as example.com/controller

fields:
  apps.Deployment: &has-spec
    spec: {required: true}
  apps.DeploymentSpec:
    selector: &selector {apiVersions: [apps/v1beta2, apps/v1], required: true}
    template: {required: true}
    replicas: {min: 0}
    minReadySeconds: {min: 0}
    revisionHistoryLimit: {min: 0}
  apps.DeploymentStrategy:
    type: {enum: [RollingUpdate, Recreate]}
  apps.RollingUpdateDeployment:
    maxSurge: {pointer: true, format: percent, min: 0}
    maxUnavailable: {pointer: true, format: percent-of-all, min: 0}
  apps.RollbackConfig:
    revision: {min: 0}

  apps.ReplicaSet: *has-spec
  apps.ReplicaSetSpec:
    selector: *selector
    template: {required: true}
    replicas: {min: 0}
    minReadySeconds: {min: 0}
  core.ReplicationController: *has-spec
  core.ReplicationControllerSpec:
    template: {required: true}
    replicas: {min: 0}
    minReadySeconds: {min: 0}

  apps.DaemonSet: *has-spec
  apps.DaemonSetSpec:
    selector: *selector
    template: {required: true}
    minReadySeconds: {min: 0}
    revisionHistoryLimit: {min: 0}
  apps.DaemonSetUpdateStrategy:
    type: {enum: [RollingUpdate, OnDelete]}
  apps.RollingUpdateDaemonSet:
    maxSurge: {gate: DaemonSetUpdateSurge, default: 0}

  apps.StatefulSet: *has-spec
  apps.StatefulSetSpec:
    selector: *selector
    template:
      - {required: true}
      - {until: 1.33, as: apps.StatefulSetTemplate}
    volumeClaimTemplates:
      - {until: 1.33, below: decoded}
      - {since: 1.34, as: apps.ClaimTemplate}
    serviceName: {since: 1.33, format: dns-label}
    replicas: {min: 0}
    minReadySeconds: {gate: StatefulSetMinReadySeconds, min: 0}
    podManagementPolicy: {enum: [OrderedReady, Parallel]}
    ordinals: {gate: StatefulSetStartOrdinal}
    persistentVolumeClaimRetentionPolicy: {gate: StatefulSetAutoDeletePVC, default: {whenDeleted: Retain, whenScaled: Retain}}
  # Until 1.33 the server validates only the metadata of a StatefulSet's template.
  apps.StatefulSetTemplate:
    metadata: {as: core.PodTemplateMeta}
    spec: {below: decoded}
  apps.ClaimTemplate:
    metadata: {required: true, as: apps.ClaimTemplateName}
    spec: {required: true}
    status: {below: decoded, serverSet: true}
  apps.ClaimTemplateName:
    name: {required: true, format: dns-label}
  apps.StatefulSetUpdateStrategy:
    type: {enum: [RollingUpdate, OnDelete, {value: Recreate, gate: StatefulSetRecreateStrategy}]}
  apps.RollingUpdateStatefulSetStrategy:
    partition: {min: 0}
    maxUnavailable: {gate: MaxUnavailableStatefulSet, default: 1, pointer: true, format: positive-percent-of-all, min: 1}
  apps.StatefulSetOrdinals:
    start: {min: 0}
  apps.StatefulSetPersistentVolumeClaimRetentionPolicy:
    whenDeleted: {enum: [Retain, Delete]}
    whenScaled: {enum: [Retain, Delete]}
  apps.ControllerRevision:
    data: {required: true}
    revision: {min: 0}

  batch.Job: *has-spec
  batch.JobSpec:
    template: {required: true}
    parallelism: {min: 0}
    completions: {min: 0}
    activeDeadlineSeconds: {min: 0}
    backoffLimit: {min: 0}
    ttlSecondsAfterFinished: [&count {pointer: true, min: 0}, {gate: TTLAfterFinished}]
    completionMode: [&completion {pointer: true, enum: [NonIndexed, Indexed]}, {gate: IndexedJob, default: NonIndexed}]
    suspend: {gate: SuspendJob, default: false}
    backoffLimitPerIndex: [*count, {gate: JobBackoffLimitPerIndex}]
    maxFailedIndexes: [*count, {gate: JobBackoffLimitPerIndex}]
    podFailurePolicy: {gate: JobPodFailurePolicy}
    podReplacementPolicy:
      - &replacement {pointer: true, enum: [TerminatingOrFailed, Failed]}
      - {gate: JobPodReplacementPolicy, default: TerminatingOrFailed}
    successPolicy: {gate: JobSuccessPolicy}
    managedBy: [&manager {pointer: true, format: job-controller}, {gate: JobManagedBy}]
    scheduling: {gate: WorkloadWithJob}
  batch.PodFailurePolicyRule:
    action: {required: true, enum: [FailJob, Ignore, Count, {value: FailIndex, since: 1.28}]}
  batch.PodFailurePolicyOnExitCodesRequirement:
    operator: {required: true, enum: [In, NotIn]}
    values: {required: true}
  batch.PodFailurePolicyOnPodConditionsPattern:
    type: {required: true, format: qualified-name}
    status: {enum: ["True", "False", Unknown]}
  batch.SuccessPolicy:
    rules: {required: true}
  batch.SuccessPolicyRule:
    succeededCount: {min: 0}

  batch.CronJob: *has-spec
  batch.CronJobSpec:
    schedule: {required: true}
    jobTemplate: {required: true}
    timeZone: {gate: CronJobTimeZone, pointer: true}
    concurrencyPolicy: {enum: [Allow, Forbid, Replace]}
    startingDeadlineSeconds: {min: 0}
    successfulJobsHistoryLimit: {min: 0}
    failedJobsHistoryLimit: {min: 0}
  batch.JobTemplateSpec:
    metadata: {below: decoded}
    spec: {required: true, as: batch.ScheduledJobSpec}
  # In a CronJob, a Job's own fields get no defaults, and are kept and validated whatever the gates.
  batch.ScheduledJobSpec:
    template: {required: true}
    parallelism: {min: 0}
    completions: {min: 0}
    activeDeadlineSeconds: {min: 0}
    backoffLimit: {min: 0}
    ttlSecondsAfterFinished: *count
    completionMode: *completion
    backoffLimitPerIndex: *count
    maxFailedIndexes: *count
    podReplacementPolicy: *replacement
    managedBy: *manager

behaviours:
  replicated_gce_disks_read_only: {until: 1.28, withoutGate: SkipReadOnlyValidationGCE}
  untyped_stateful_strategy_reset: {until: 1.18}
  prefixed_job_labels: {since: 1.27}
  condition_status_defaults_in_cron_jobs: {since: 1.34}
  zone_in_schedule: {since: 1.22, until: 1.28}
