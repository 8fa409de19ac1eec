# Autoscalers and disruption budgets.
# Source: kubernetes/kubernetes, pkg/apis/{autoscaling,policy}/validation, and the recorded verdicts.
fields:
  autoscaling.HorizontalPodAutoscaler:
    spec: &required {required: true}
  autoscaling.HorizontalPodAutoscalerSpec:
    scaleTargetRef: *required
    minReplicas: [{pointer: true, min: 1}, {when: HPAScaleToZero, min: 0}]
    maxReplicas: {required: true, min: 1}
    targetCPUUtilizationPercentage: &positive {pointer: true, min: 1}
  autoscaling.CrossVersionObjectReference:
    kind: &segment {required: true, format: path-segment}
    name: *segment
  autoscaling.MetricSpec:
    type:
      required: true
      enum: [Resource, Pods, Object, {value: External, since: 1.10}, {value: ContainerResource, gate: HPAContainerMetrics}]
    containerResource: {gate: HPAContainerMetrics}
  autoscaling.ResourceMetricSource:
    name: *required
    target: *required
    targetAverageUtilization: *positive
  autoscaling.ContainerResourceMetricSource:
    name: {required: true, format: container-resource}
    container: {required: true, format: dns-label}
    target: *required
    targetAverageUtilization: *positive
  autoscaling.PodsMetricSource:
    metric: *required
    target: *required
    metricName: *segment
    targetAverageValue: *required
    selector: &unchecked {below: decoded}
  autoscaling.ObjectMetricSource:
    describedObject: *required
    metric: *required
    target: *required
    metricName: *segment
    selector: *unchecked
  autoscaling.ExternalMetricSource:
    metric: *required
    target: *required
    metricName: *segment
    metricSelector: *unchecked
  autoscaling.MetricIdentifier:
    name: *segment
    selector: *unchecked
  autoscaling.MetricTarget:
    type: {required: true, enum: [Utilization, Value, AverageValue]}
    averageUtilization: *positive
  autoscaling.HPAScalingRules:
    stabilizationWindowSeconds: {min: 0, max: 3600}
    selectPolicy: {pointer: true, enum: [Max, Min, Disabled]}
    tolerance: {gate: HPAConfigurableTolerance, min: 0}
  autoscaling.HPAScalingPolicy:
    type: {required: true, enum: [Pods, Percent]}
    value: {required: true, min: 1}
    periodSeconds: {required: true, min: 1, max: 1800}

  policy.PodDisruptionBudgetSpec:
    minAvailable: &budget {pointer: true, min: 0, format: percent-of-all}
    maxUnavailable: *budget
    unhealthyPodEvictionPolicy: {gate: PDBUnhealthyPodEvictionPolicy, pointer: true, enum: [IfHealthyBudget, AlwaysAllow]}

behaviours:
  scale_target_group_optional: {until: 1.33}
