# OpenShift's own kinds. Releases are those of Kubernetes: 1.21 is OpenShift 4.8, and 1.27 is 4.14.
# Source: openshift/library-go, pkg/route; openshift/openshift-apiserver, pkg/{apps,build,image}/apis; openshift/api.
fields:
  openshift-route.Route: &has-spec
    spec: {required: true}
  openshift-route.RouteSpec:
    host: {format: dns-subdomain}
    subdomain: {since: 1.25, format: dns-labels}
    path: [{format: route-path}, {since: 1.31, format: plain-route-path}]
    to: {required: true}
    wildcardPolicy: {enum: [None, Subdomain], default: None}
    httpHeaders: &from-4-14 {until: 1.26, absent: true}
  openshift-route.RouteTargetReference:
    kind: {enum: [Service], default: Service}
    name: {required: true}
    weight: {pointer: true, min: 0, max: 256, default: 100}
  openshift-route.RoutePort:
    targetPort: {required: true}
  openshift-route.TLSConfig:
    termination: {enum: [edge, passthrough, reencrypt, Edge, Passthrough, Reencrypt]}
    insecureEdgeTerminationPolicy: {enum: [None, Allow, Redirect]}
    externalCertificate: *from-4-14
  openshift-route.RouteHTTPHeaderActions:
    request: {unique: name}
    response: {unique: name}
  openshift-route.RouteHTTPHeader:
    name: {required: true, format: route-header-name}
    action: {required: true}
  openshift-route.RouteHTTPHeaderActionUnion:
    type: {required: true, enum: [Set, Delete]}
  openshift-route.RouteSetHTTPHeader:
    value: {required: true}

  openshift-apps.DeploymentConfig: *has-spec
  openshift-apps.DeploymentConfigSpec:
    template: {required: true, below: checked}
    replicas: {min: 0}
    minReadySeconds: {min: 0}
    revisionHistoryLimit: {min: 0}
  openshift-apps.DeploymentStrategy:
    type: {enum: [Rolling, Recreate, Custom], default: Rolling}
    labels: {keyFormat: qualified-name, format: label-value}
    annotations: {keyFormat: annotation-key}
    resources: {below: checked, as: core.ContainerResources}
  openshift-apps.CustomDeploymentStrategyParams:
    environment: {below: checked, as: openshift-apps.EnvVar}
  openshift-apps.EnvVar:
    name: {required: true, format: c-identifier}
    valueFrom: {below: decoded}
  openshift-apps.DeploymentTriggerPolicy:
    type: {required: true}

  openshift-build.BuildConfig: *has-spec
  openshift-build.BuildConfigSpec:
    strategy: {required: true}
    runPolicy: {enum: [Serial, Parallel, SerialLatestOnly], default: Serial}
    successfulBuildsHistoryLimit: {min: 0}
    failedBuildsHistoryLimit: {min: 0}
    completionDeadlineSeconds: {pointer: true, min: 1}
    mountTrustedCA: &from-4-8 {until: "1.20", absent: true}
  openshift-build.BuildSpec:
    mountTrustedCA: *from-4-8
  openshift-build.BuildSource:
    contextDir: {format: path-not-above}
    sourceSecret: &secret {below: checked, as: openshift-build.SecretReference}
  openshift-build.SecretReference:
    name: {required: true}
  openshift-build.GitBuildSource:
    uri: {required: true}
  openshift-build.SecretBuildSource:
    secret: &input {required: true, below: checked, as: openshift-build.InputReference}
    destinationDir: {format: path-not-above}
  openshift-build.ConfigMapBuildSource:
    configMap: *input
    destinationDir: {format: path-not-above}
  openshift-build.InputReference:
    name: {required: true, format: dns-subdomain}
  openshift-build.ImageSource:
    from: &base-image {required: true}
    pullSecret: *secret
  openshift-build.ImageSourcePath:
    sourcePath: {required: true, format: path-from-root}
    destinationDir: {required: true, format: path-below}
  openshift-build.BuildOutput:
    pushSecret: *secret
    imageLabels: {unique: name}
  openshift-build.ImageLabel:
    name: {required: true}
  openshift-build.SourceBuildStrategy:
    from: *base-image
    pullSecret: *secret
    env: &env {below: checked, as: openshift-build.EnvVar}
    volumes: &from-4-9 {until: 1.21, absent: true}
  openshift-build.DockerBuildStrategy:
    pullSecret: *secret
    env: *env
    dockerfilePath: {format: path-below}
    imageOptimizationPolicy: {pointer: true, enum: [None, SkipLayers, SkipLayersAndWarn]}
    volumes: *from-4-9
  openshift-build.CustomBuildStrategy:
    from: *base-image
    pullSecret: *secret
    env: *env
  openshift-build.JenkinsPipelineBuildStrategy:
    env: *env
    jenkinsfilePath: {format: path-below}
  openshift-build.EnvVar:
    name: {required: true, format: build-env-name}
    valueFrom: {below: decoded}
  openshift-build.BuildVolume:
    name: {required: true, format: dns-label}
    source: {required: true}
    mounts: {required: true}
  openshift-build.BuildVolumeSource:
    type: {required: true, enum: [Secret, ConfigMap, CSI]}
  openshift-build.BuildVolumeMount:
    destinationPath: {required: true, format: build-mount-path}

  openshift-image.ImageStreamSpec:
    dockerImageRepository: {format: image-repository}
  openshift-image.TagReferencePolicy:
    type: {enum: [Source, Local], default: Source}
  openshift-image.TagImportPolicy:
    importMode: [{until: 1.24, absent: true}, {enum: [Legacy, PreserveOriginal]}]

formats:
  dns-labels:
    patterns: ['^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$']
    maxLength: 253
    must: be lower-case letters, digits, hyphens and dots, with at most 63 characters between dots
  route-path:
    patterns: ['^/']
    must: start with '/'
  plain-route-path:
    patterns: ['^/[^# ]*$']
    must: start with '/', and have no '#' or space
  route-header-name:
    patterns: ['^[-!#$%&''*+.0-9A-Z^_`a-z|~]+$']
    maxLength: 255
    must: be the name of an HTTP header
  path-from-root:
    patterns: ['^/']
    must: be an absolute path
  path-not-above:
    patterns: ['^\.?([^.]|$)']
    must: not start with '..'
  path-below:
    patterns: ['^[^/]', '^(\.?([^.]|$)|\.\.[^/])']
    must: be a relative path that does not start with '../'
  build-mount-path:
    patterns: ['^/[^:]*$']
    must: be an absolute path with no ':'
  build-env-name:
    patterns: ['^[-._a-zA-Z][-._a-zA-Z0-9]*$']
    must: be letters, digits, '_', '-' and '.', and not start with a digit
  image-stream-name:
    patterns: ['^[a-z0-9]+([._-][a-z0-9]+)*$']
    must: be lower-case letters and digits, with single '.', '_' or '-' between them
  image-stream-tag:
    patterns: ['^[a-z0-9]+([._-][a-z0-9]+)*:']
    must: be the name of an image stream, a colon and a tag, such as shop:latest
  image-repository:
    patterns: ['^([a-zA-Z0-9][-.a-zA-Z0-9]*(:\d+)?/)?[a-z0-9]+(([._]|__|-+|/)[a-z0-9]+)*$|^[^/]*(\.|localhost)[^/]*$']
    must: be an image's repository with no tag or digest, such as quay.io/team/shop
  image-reference:
    patterns: ['^([a-zA-Z0-9][-.a-zA-Z0-9]*(:\d+)?/)?[a-z0-9]+(([._]|__|-+|/)[a-z0-9]+)*(:\w[\w.-]*)?(@[A-Za-z][-_+.A-Za-z0-9]*:[0-9a-fA-F]{32,})?$']
    must: be an image in lower case, such as quay.io/team/shop:1.2

tables:
  name_formats:
    - {family: openshift-apps.DeploymentConfig, format: dns-subdomain}
    - {family: openshift-build.BuildConfig, format: dns-subdomain}
    - {family: openshift-image.ImageStream, format: image-stream-name}
    - {family: openshift-route.Route, format: dns-subdomain}

behaviours:
  route_host_labels: {since: 1.24}
