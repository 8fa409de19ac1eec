# Dynamic resource allocation: claims and device classes.
# Source: kubernetes/kubernetes, pkg/apis/resource/validation, the strategies under pkg/registry/resource, and the recorded verdicts.
fields:
  resource.DeviceClassSpec:
    extendedResourceName: {gate: DRAExtendedResource, pointer: true, format: qualified-name}
  resource.DeviceClassConfiguration:
    opaque: &required {required: true}
  resource.DeviceSelector:
    cel: *required
  resource.CELDeviceSelector:
    expression: {required: true, format: not-blank}
  resource.OpaqueDeviceConfiguration:
    driver: {required: true, format: csi-driver}
    parameters: *required

  resource.ResourceClaimTemplateSpec:
    metadata: {as: core.ClaimTemplateMeta}
  resource.DeviceClaim:
    requests: {unique: name}
  resource.DeviceClaimConfiguration:
    opaque: *required
  resource.DeviceRequest:
    name: &name {required: true, format: dns-label}
    firstAvailable: {gate: DRAPrioritizedList, unique: name}
  resource.ExactDeviceRequest:
    deviceClassName: {required: true, format: dns-subdomain}
    allocationMode: {enum: [All, ExactCount]}
    count: {min: 1}
    adminAccess: {gate: DRAAdminAccess}
    capacity: {gate: DRAConsumableCapacity}
    derivedAttributes: {gate: DRADerivedAttributes}
  resource.DeviceSubRequest:
    name: *name
    deviceClassName: {required: true, format: dns-subdomain}
    allocationMode: {enum: [All, ExactCount]}
    count: {min: 1}
    capacity: {gate: DRAConsumableCapacity}
    derivedAttributes: {gate: DRADerivedAttributes}
  resource.DeviceConstraint:
    matchAttribute: {pointer: true, format: device-attribute}
    distinctAttribute: {pointer: true, format: device-attribute}
  resource.DeviceToleration:
    key: {format: qualified-name}
    operator: {enum: [Equal, Exists]}
    value: {format: label-value}
    effect: {until: 1.34, enum: [NoSchedule, NoExecute]}

formats:
  # The server checks no name with two slashes.
  device-attribute:
    patterns: ['(?i)^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?/[a-z_][a-z0-9_]{0,31}$|/.*/']
    must: be a domain and an identifier, such as gpu.example.com/model
