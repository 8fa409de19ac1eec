# API priority and fairness. Source: kubernetes/kubernetes, pkg/apis/flowcontrol/validation, and the recorded verdicts.
fields:
  flowcontrol.FlowSchema:
    spec: &required {required: true}
  flowcontrol.PriorityLevelConfiguration:
    spec: *required
  flowcontrol.FlowSchemaSpec:
    matchingPrecedence: {min: 1, max: 10000}
    priorityLevelConfiguration: *required
  flowcontrol.PriorityLevelConfigurationReference:
    name: {required: true, format: dns-subdomain}
  flowcontrol.FlowDistinguisherMethod:
    type: {required: true, enum: [ByUser, ByNamespace]}
  flowcontrol.PolicyRulesWithSubjects:
    subjects: *required
  flowcontrol.Subject:
    kind: {required: true, enum: [User, Group, ServiceAccount]}
  flowcontrol.UserSubject:
    name: *required
  flowcontrol.GroupSubject:
    name: *required
  flowcontrol.ServiceAccountSubject:
    name: *required
    namespace: {required: true, format: dns-label}
  flowcontrol.ResourcePolicyRule:
    verbs: &verbs {required: true, enum: [get, list, watch, create, update, patch, delete, deletecollection, proxy, "*"]}
    namespaces: {format: namespace-or-all}
    apiGroups: *required
    resources: *required
  flowcontrol.NonResourcePolicyRule:
    verbs: *verbs
    nonResourceURLs: {required: true, format: flow-url}
  flowcontrol.PriorityLevelConfigurationSpec:
    type: {required: true, enum: [Limited, Exempt]}
    exempt: {serverSet: true}
  flowcontrol.LimitedPriorityLevelConfiguration:
    assuredConcurrencyShares: {min: 0}
    nominalConcurrencyShares: {min: 0}
    lendablePercent: {default: 0, min: 0, max: 100}
    borrowingLimitPercent: {min: 0}
    limitResponse: *required
  flowcontrol.LimitResponse:
    type: {required: true, enum: [Queue, Reject]}
  flowcontrol.QueuingConfiguration:
    queues: {min: 1, max: 10000000}
    handSize: {min: 1}
    queueLengthLimit: {min: 1}

formats:
  namespace-or-all:
    patterns: ['^(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?)$']
    maxLength: 63
    must: be the name of a namespace, or *
  flow-url:
    patterns: ['^(\*|/|(/[^/* ]+)*(/\*)?/?)$', '.']
    must: be *, or a path that starts with '/' and has * only as its last step
