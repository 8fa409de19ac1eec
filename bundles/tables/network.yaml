# Services, endpoints, ingresses and network policies.
# Source: kubernetes/kubernetes, pkg/apis/{core,discovery,networking}/validation and their strategies, and the recorded verdicts.
fields:
  core.Service:
    spec: {required: true}
  core.ServiceSpec:
    type: {enum: [ClusterIP, NodePort, LoadBalancer, ExternalName]}
    ports: {unique: name}
    selector: {keyFormat: qualified-name, format: label-value}
    clusterIP: {format: cluster-ip}
    clusterIPs: [{serverSet: true}, {when: IPv6DualStack, format: cluster-ip}]
    externalIPs: {format: ip}
    sessionAffinity: {enum: [ClientIP, None]}
    externalTrafficPolicy: {default: Cluster, enum: [Cluster, Local]}
    internalTrafficPolicy: {gate: ServiceInternalTrafficPolicy, default: Cluster, pointer: true, enum: [Cluster, Local]}
    allocateLoadBalancerNodePorts: {gate: ServiceLBNodePortControl, default: true, pointer: true}
    loadBalancerClass: {gate: ServiceLoadBalancerClass, pointer: true, format: qualified-name}
    ipFamily: {gate: IPv6DualStack, serverSet: true, enum: [IPv4, IPv6]}
    ipFamilies: {gate: IPv6DualStack, serverSet: true, enum: [IPv4, IPv6]}
    ipFamilyPolicy: {gate: IPv6DualStack, default: SingleStack, serverSet: true, pointer: true, enum: [SingleStack, PreferDualStack, RequireDualStack]}
    topologyKeys: {gate: ServiceTopology}
    trafficDistribution:
      gate: ServiceTrafficDistribution
      pointer: true
      enum: [PreferClose, {value: PreferSameZone, gate: PreferSameTrafficDistribution}, {value: PreferSameNode, gate: PreferSameTrafficDistribution}]
  core.ServicePort:
    name: {format: dns-label}
    port: &port {required: true, min: 1, max: 65535}
    protocol: &protocol {enum: [TCP, UDP, {value: SCTP, gate: SCTPSupport}]}
    targetPort: {format: port-name, min: 1, max: 65535}
    nodePort: {min: 1, max: 65535}
    appProtocol: &app-protocol {gate: ServiceAppProtocol, gateRefuses: true, pointer: true, format: qualified-name}

  core.EndpointAddress:
    ip: {required: true, format: ip}
    hostname: {format: dns-label}
    nodeName: {pointer: true, format: dns-subdomain}
  core.EndpointPort:
    name: {format: dns-label}
    port: *port
    protocol: *protocol
    appProtocol: *app-protocol

  discovery.EndpointSlice:
    addressType: {apiVersions: [discovery.k8s.io/v1, discovery.k8s.io/v1beta1], required: true, enum: [IPv4, IPv6, FQDN]}
    ports: {unique: name}
  discovery.Endpoint:
    addresses: {required: true}
    hostname: {pointer: true, format: dns-label}
    nodeName: {gate: EndpointSliceNodeName, pointer: true, format: dns-subdomain}
    topology: {keyFormat: qualified-name, format: label-value}
    hints: {gate: TopologyAwareHints}
  discovery.EndpointHints:
    forZones: {unique: name}
    forNodes: {gate: PreferSameTrafficDistribution, unique: name}
  discovery.ForZone:
    name: {format: label-value}
  discovery.ForNode:
    name: {required: true, format: dns-subdomain}
  discovery.EndpointConditions:
    serving: {gate: EndpointSliceTerminatingCondition}
    terminating: {gate: EndpointSliceTerminatingCondition}
  discovery.EndpointPort:
    name: {format: dns-label}
    protocol: {pointer: true, enum: [TCP, UDP, SCTP]}
    appProtocol: {pointer: true, format: qualified-name}

  networking.Ingress:
    spec: {required: true}
  networking.IngressSpec:
    ingressClassName: {pointer: true, format: dns-subdomain}
  networking.IngressRule:
    host: {format: ingress-host}
  networking.IngressTLS:
    hosts: {format: wildcard-host}
    secretName: {apiVersions: &v1 [networking.k8s.io/v1], format: dns-subdomain}
  networking.HTTPIngressRuleValue:
    paths: {required: true}
  networking.HTTPIngressPath:
    backend: {required: true}
    pathType:
      - {pointer: true, enum: [Exact, Prefix, ImplementationSpecific]}
      - {apiVersions: *v1, required: true}
      - {apiVersions: [networking.k8s.io/v1beta1, extensions/v1beta1], default: ImplementationSpecific}
  networking.IngressBackend:
    serviceName: [{format: dns-1035-label}, {when: RelaxedServiceNameValidation, format: dns-label}]
    servicePort: {format: port-name, min: 1, max: 65535}
    resource: {as: networking.ObjectReference}
  networking.IngressServiceBackend:
    name: [{required: true, format: dns-1035-label}, {when: RelaxedServiceNameValidation, format: dns-label}]
    port: {required: true}
  networking.ServiceBackendPort:
    name: {format: port-name}
    number: {min: 1, max: 65535}
  networking.IngressClass:
    spec: {required: true}
  networking.IngressClassSpec:
    controller: {required: true, format: ingress-controller}
    parameters: {as: networking.ObjectReference}
  networking.ObjectReference:
    apiGroup: {pointer: true, format: dns-subdomain}
    kind: {required: true, format: path-segment}
    name: {required: true, format: path-segment}
    scope: {gate: IngressClassNamespacedParams, default: Cluster, pointer: true, enum: [Cluster, Namespace]}
    namespace: {gate: IngressClassNamespacedParams, format: dns-label}

  networking.NetworkPolicySpec:
    policyTypes: {enum: [Ingress, Egress]}
  networking.NetworkPolicyPort:
    protocol: {pointer: true, <<: *protocol}
    port: {pointer: true, format: port-name, min: 1, max: 65535}
    endPort: {gate: NetworkPolicyEndPort, pointer: true, min: 1, max: 65535}
  networking.IPBlock:
    cidr: {required: true, format: cidr}
    except: {format: cidr}
  networking.ServiceCIDR:
    spec: {required: true}
  networking.ServiceCIDRSpec:
    cidrs: {required: true, format: cidr}

formats:
  cluster-ip:
    patterns: ['^(None|(0*(25[0-5]|2[0-4]\d|1?\d?\d)\.){3}0*(25[0-5]|2[0-4]\d|1?\d?\d)|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)$']
    must: be an IP address, or None for a headless Service
  wildcard-host:
    patterns: [&host '^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 253
    must: be a lower-case DNS name such as app.example.com or *.example.com
  ingress-host:
    # The second pattern passes all but four numbers up to 255.
    patterns: [*host, '[^0-9.]|^[^.]*(\.[^.]*){0,2}$|(\..*){4}|25[6-9]|2[6-9]\d|[3-9]\d\d|[1-9]\d{3}']
    maxLength: 253
    must: be a lower-case DNS name such as app.example.com or *.example.com, with no port, and not an IP address
  ingress-controller:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9/\-._~%!$&''()*+,;=:]+$']
    maxLength: 250
    must: be a domain and a path, such as example.com/ingress-controller

behaviours:
  mixed_protocol_load_balancers: {gate: MixedProtocolLBService}
  lenient_addresses: {withoutGate: StrictIPCIDRValidation}
  peers_with_both_selectors: {since: 1.11}
  strict_cidr_exceptions: {since: 1.18}
  ingress_paths_are_regexps: {until: 1.18}
  ingress_class_may_repeat: {since: 1.28, source: the recorded verdicts of 1.25 and 1.29}
  external_ips_take_traffic_policy: {since: 1.28, source: the recorded verdicts of 1.25 and 1.29}
  kubelet_port_reserved: {until: 1.32}
  external_names_drop_traffic_policy: {since: 1.24}
  canonical_endpoint_addresses: {since: 1.33}
  fqdn_endpoints_deprecated: {since: 1.27}
