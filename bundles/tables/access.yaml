# RBAC, admission and what else guards a cluster.
# Source: kubernetes/kubernetes, pkg/apis/{rbac,admissionregistration,certificates,policy}/validation; k8s.io/kube-aggregator; and the recorded verdicts.
fields:
  rbac.PolicyRule:
    verbs: &required {required: true}
  rbac.AggregationRule:
    clusterRoleSelectors: *required
  rbac.RoleBinding:
    roleRef: *required
  rbac.ClusterRoleBinding:
    roleRef: {required: true, as: rbac.ClusterRoleRef}
  rbac.RoleRef:
    apiGroup: &role-group {enum: [rbac.authorization.k8s.io]}
    kind: {required: true, enum: [Role, ClusterRole]}
    name: &role-name {required: true, format: path-segment}
  rbac.ClusterRoleRef:
    apiGroup: *role-group
    kind: {required: true, enum: [ClusterRole]}
    name: *role-name
  rbac.Subject:
    kind: {required: true, enum: [ServiceAccount, User, Group]}
    name: *required

  admissionregistration.MutatingWebhookConfiguration:
    webhooks: &webhooks {apiVersions: &v1 [admissionregistration.k8s.io/v1], unique: name}
  admissionregistration.ValidatingWebhookConfiguration:
    webhooks: *webhooks
  admissionregistration.Webhook:
    name: {required: true, format: webhook-name}
    clientConfig: *required
    failurePolicy: &failure-policy {pointer: true, enum: [Ignore, Fail]}
    matchPolicy: &match-policy {serverSet: true, pointer: true, enum: [Exact, Equivalent]}
    objectSelector: {default: {}}
    reinvocationPolicy: {default: Never, pointer: true, enum: [Never, IfNeeded]}
    timeoutSeconds: {serverSet: true, pointer: true, min: 1, max: 30}
    sideEffects:
      - {default: Unknown, pointer: true, enum: [Unknown, None, Some, NoneOnDryRun]}
      - {apiVersions: *v1, required: true, enum: [None, NoneOnDryRun]}
    admissionReviewVersions:
      - {default: [v1beta1], format: dns-1035-label}
      - {apiVersions: *v1, required: true}
    matchConditions: {gate: AdmissionWebhookMatchConditions, unique: name}
  admissionregistration.WebhookClientConfig:
    url: {pointer: true, format: webhook-url}
  admissionregistration.ServiceReference:
    name: *required
    namespace: *required
    path: {format: webhook-path}
    port: &port {default: 443, pointer: true, min: 1, max: 65535}
  admissionregistration.RuleWithOperations: &rule
    apiGroups: *required
    apiVersions: {required: true, format: not-empty}
    resources: {required: true, format: not-empty}
    operations: {required: true, enum: [CREATE, UPDATE, DELETE, CONNECT, "*"]}
    scope: {default: "*", pointer: true, enum: [Cluster, Namespaced, "*"]}
  admissionregistration.NamedRuleWithOperations:
    <<: *rule
    resourceNames: {format: path-segment}
  admissionregistration.MatchCondition:
    name: {required: true, format: qualified-name}
    expression: &expression {required: true, format: not-blank}

  admissionregistration.ValidatingAdmissionPolicy:
    spec: *required
  admissionregistration.ValidatingAdmissionPolicySpec:
    failurePolicy: *failure-policy
    matchConstraints: *required
    matchConditions: {unique: name}
    auditAnnotations: {unique: key}
  admissionregistration.MutatingAdmissionPolicy:
    spec: *required
  admissionregistration.MutatingAdmissionPolicySpec:
    failurePolicy: *failure-policy
    matchConstraints: *required
    matchConditions: {unique: name}
    mutations: *required
    reinvocationPolicy: {required: true, enum: [Never, IfNeeded]}
  admissionregistration.Mutation:
    patchType: {required: true, enum: [ApplyConfiguration, JSONPatch]}
  admissionregistration.MatchResources:
    matchPolicy: *match-policy
  admissionregistration.ParamKind:
    apiVersion: {required: true, format: api-version}
    kind: {required: true, format: kind-name}
  admissionregistration.Validation:
    expression: *expression
    message: {format: one-line}
    reason: {pointer: true, enum: [Forbidden, Invalid, RequestEntityTooLarge]}
  admissionregistration.Variable:
    name: {required: true, format: c-identifier}
    expression: *expression
  admissionregistration.AuditAnnotation:
    key: {required: true, format: label-value}
    valueExpression: *expression
  admissionregistration.ValidatingAdmissionPolicyBinding:
    spec: *required
  admissionregistration.ValidatingAdmissionPolicyBindingSpec:
    policyName: &policy-name {required: true, format: dns-subdomain}
    validationActions: {required: true, enum: [Deny, Warn, Audit]}
  admissionregistration.MutatingAdmissionPolicyBindingSpec:
    policyName: *policy-name
  admissionregistration.ParamRef:
    name: {format: path-segment}
    parameterNotFoundAction:
      - {enum: [Allow, Deny]}
      - {apiVersions: [admissionregistration.k8s.io/v1, admissionregistration.k8s.io/v1beta1], required: true}

  apiregistration.APIService:
    spec: *required
  apiregistration.APIServiceSpec:
    group: {format: dns-subdomain}
    version: {required: true, format: dns-1035-label}
    groupPriorityMinimum: {required: true, min: 1, max: 20000}
    versionPriority: {required: true, min: 1, max: 1000}
  apiregistration.ServiceReference:
    name: *required
    namespace: *required
    port: *port

  certificates.CertificateSigningRequest:
    spec: *required
  certificates.CertificateSigningRequestSpec:
    request: *required
    signerName:
      - {serverSet: true, format: signer-name}
      - {apiVersions: [certificates.k8s.io/v1], required: true}
    expirationSeconds: {gate: CSRDuration, pointer: true, min: 600}
    usages:
      apiVersions: [certificates.k8s.io/v1]
      required: true
      enum: [signing, digital signature, content commitment, key encipherment, key agreement, data encipherment, cert sign, crl sign,
        encipher only, decipher only, any, server auth, client auth, code signing, email protection, s/mime, ipsec end system,
        ipsec tunnel, ipsec user, timestamping, ocsp signing, microsoft sgc, netscape sgc]

  policy.PodSecurityPolicy:
    spec: *required
  policy.PodSecurityPolicySpec:
    runAsUser: *required
    seLinux: *required
    fsGroup: *required
    supplementalGroups: *required
    runAsGroup: {gate: RunAsGroup}
    allowedProcMountTypes: {gate: ProcMountType, enum: [Default, Unmasked]}
    allowedCSIDrivers: {gate: CSIInlineVolume}
    allowedUnsafeSysctls: {format: sysctl-pattern}
    forbiddenSysctls: {format: sysctl-pattern}
    volumes:
      enum: [
        "*", awsElasticBlockStore, azureDisk, azureFile, cephFS, cinder, configMap, csi, downwardAPI, emptyDir, {value: ephemeral, since: 1.19},
        fc, flexVolume, flocker, gcePersistentDisk, gitRepo, glusterfs, hostPath, iscsi, nfs, persistentVolumeClaim, photonPersistentDisk,
        portworxVolume, projected, quobyte, rbd, scaleIO, secret, storageos, vsphereVolume]
  policy.RunAsUserStrategyOptions:
    rule: {required: true, enum: [MustRunAs, MustRunAsNonRoot, RunAsAny]}
  policy.RunAsGroupStrategyOptions:
    rule: {required: true, enum: [MustRunAs, MayRunAs, RunAsAny]}
  policy.SELinuxStrategyOptions:
    rule: {required: true, enum: [MustRunAs, RunAsAny]}
  policy.FSGroupStrategyOptions: &groups
    rule: {required: true, enum: [MustRunAs, {value: MayRunAs, since: 1.13}, RunAsAny]}
  policy.SupplementalGroupsStrategyOptions: *groups
  policy.IDRange:
    min: {min: 0}
    max: {min: 0}
  policy.AllowedHostPath:
    pathPrefix: {required: true, format: path-without-backsteps}
  policy.AllowedCSIDriver:
    name: {required: true, format: csi-driver}
  policy.RuntimeClassStrategyOptions:
    defaultRuntimeClassName: {pointer: true, format: dns-subdomain}
  policy.AllowedFlexVolume:
    driver: *required

formats:
  webhook-name:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?){2,}$']
    maxLength: 253
    must: be a lower-case domain name of at least three parts, such as check.example.com
  signer-name:
    patterns: ['^[^/]+\.[^/]+/[^/]+$', '^[a-z0-9]([-a-z0-9]*[a-z0-9])?([./][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    must: be a domain and a path in lower case, such as example.com/signer
  webhook-url:
    patterns: ['^(?i:https)://([^/?#@\s]*[:\]]\d*|[^/?#@\s:]+)(/([^?#%]|%[0-9A-Fa-f]{2})*)?\??#?$']
    must: start with https:// and a host, and have no user, query, fragment or stray %
  webhook-path:
    patterns: ['^(/[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)*/?$']
    must: start with '/', and have only lower-case letters, digits, hyphens and dots between slashes
  kind-name:
    patterns: ['^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$']
    maxLength: 63
    must: be letters, digits and hyphens, and start with a letter
  sysctl-pattern:
    patterns: ['^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*(([a-z0-9][-_a-z0-9]*)?\*|[a-z0-9]([-_a-z0-9]*[a-z0-9])?)$']
    maxLength: 253
    must: be the name of a sysctl, or the start of one and *, such as net.core.*
  not-blank:
    patterns: ['\S']
    must: not be blank
  one-line:
    patterns: ['^\s*\S[^\n]*\s*$']
    must: be one line that is not blank

behaviours:
  admission_review_v1: {since: 1.17, source: the recorded verdicts of 1.16 and 1.17}
