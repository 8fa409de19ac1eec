# The syntaxes of pod specs. Source: kubernetes/kubernetes, pkg/apis/core/validation and pkg/fieldpath.
formats:
  path-without-backsteps:
    patterns:
      - &no-backsteps '^(([^/.][^/]*|\.|\.[^/.][^/]*|\.\.[^/]+)?(/|$))*$'
    must: not have '..' as a step
  descending-path:
    patterns: ['^($|[^/])', *no-backsteps]
    must: be a relative path without '..' as a step
  projected-path:
    patterns: ['^($|[^/])', '^\.?([^.]|$)', *no-backsteps]
    must: be a relative path that neither starts with '..' nor has it as a step
  rooted-path:
    patterns: ['^/']
    must: start with '/'
  strict-env-name:
    patterns: ['^[-._a-zA-Z][-._a-zA-Z0-9]*$', '^\.?[^.]']
    must: be letters, digits, '_', '-' and '.', and not start with a digit; other ASCII characters are allowed from 1.32
  env-name:
    patterns: ['^[ -<>-~]+$']
    must: be printable ASCII characters other than '='
  # The server checks these two references as if they were prefixes, so a last hyphen passes.
  env-source-name:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*(-+|\.-)?$']
    maxLength: 253
    must: be at most 253 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part
  env-field-without-ip-lists:
    patterns:
      - '^(metadata\.(name|namespace|uid)|spec\.(nodeName|host|serviceAccountName)|status\.(hostIP|podIP)|metadata\.(labels|annotations)\[.*)$'
      - &subscript '^[^\[]*$|^metadata\.(labels\[''([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?|annotations\[''(?i:[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?)[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?''\]$'
    must: &env-fields >-
      be metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'], metadata.annotations['KEY'], spec.nodeName,
      spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs (from 1.17) or status.hostIPs (from 1.29)
  env-field-without-host-ips:
    patterns:
      - '^(metadata\.(name|namespace|uid)|spec\.(nodeName|host|serviceAccountName)|status\.(hostIP|podIPs?)|metadata\.(labels|annotations)\[.*)$'
      - *subscript
    must: *env-fields
  env-field:
    patterns:
      - '^(metadata\.(name|namespace|uid)|spec\.(nodeName|host|serviceAccountName)|status\.(hostIPs?|podIPs?)|metadata\.(labels|annotations)\[.*)$'
      - *subscript
    must: *env-fields
  volume-field:
    patterns: ['^metadata\.(name|namespace|uid|(labels|annotations)(\[.*)?)$', *subscript]
    must: be metadata.name, metadata.namespace, metadata.uid, metadata.labels or metadata.annotations, the last two with or without ['KEY']
  exposed-compute-resource:
    patterns: ['^(limits|requests)\.(cpu|memory)$']
    must: &exposed-resources be limits. or requests. followed by cpu, memory, ephemeral-storage (from 1.10) or hugepages-SIZE (from 1.23)
  exposed-resource-without-huge-pages:
    patterns: ['^(limits|requests)\.(cpu|memory|ephemeral-storage)$']
    must: *exposed-resources
  exposed-resource:
    patterns: ['^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$']
    must: *exposed-resources
  container-resource:
    patterns:
      - '^(cpu|memory|ephemeral-storage|(hugepages-|[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'
    must: be cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain such as nvidia.com/gpu
  container-resource-without-storage:
    patterns: ['^(cpu|memory|hugepages-.+|.+/.+)$']
    must: be cpu, memory, hugepages-SIZE, or a name with a domain such as nvidia.com/gpu; ephemeral-storage arrives in 1.10
  pod-resource:
    patterns: ['^(cpu|memory|hugepages-[A-Za-z0-9.]+)$']
    must: be cpu, memory or hugepages-SIZE
  resource-amount:
    patterns: ['^ *([^- ]|-[0.]*([^0-9.]|$))']
    must: not be negative
  http-header-name:
    patterns: ['^[-A-Za-z0-9]+$']
    must: be letters, digits and hyphens
  strict-search-domain:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\.?$']
    maxLength: 254
    must: be a lower-case domain name; underscores and a lone '.' are allowed from 1.33
  search-domain:
    patterns: ['^(\.|_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*\.?)$']
    maxLength: 254
    must: be a lower-case domain name, or '.'
  hostname-override:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 64
    must: be at most 64 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part
  dotted-sysctl:
    patterns: ['^([a-z0-9]([-_a-z0-9]*[a-z0-9])?\.)*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$']
    maxLength: 253
    must: be lower-case words joined by dots, such as net.core.somaxconn; slashes are allowed from 1.25
  sysctl:
    patterns: ['^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$']
    maxLength: 253
    must: be lower-case words joined by dots or slashes, such as net.core.somaxconn
  apparmor-profile-name:
    patterns: ['(?s)^\S(.*\S)?$']
    maxLength: 4095
    must: not be empty, nor start or end with white space
  gmsa-credential-spec:
    patterns: ['(?s).']
    maxLength: 65536
    must: not be empty
  windows-user:
    patterns: ['^([^\\]{0,255}\\)?[^"/\\:;|=,+*?<>@\[\]]{1,104}$', '^[^[:cntrl:]]*$', '[^. \\][^\\]*$',
      '^[^\\]*$|^([^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}|[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*)\\']
    must: be USER or DOMAIN\USER, with a NetBIOS or DNS name as the domain and none of "/:;|=,+*?<>@[] in the user
  iscsi-name:
    patterns: ['^(iqn\.\d{4}-\d{2}\.[[:alnum:].-]+:[^,;*&$|\s]+|(eui|naa).([[:alnum:]]{16}|[[:alnum:]]{32}))$']
    must: be an iSCSI name such as iqn.2001-04.com.example:disk1, or start with eui. or naa.
  flocker-dataset:
    patterns: ['^[^/]*$']
    must: not contain '/'
  quobyte-registry:
    patterns: ['^((\[[^\],]*\]|[^:,]*):[^:,]*(,|$))+$']
    must: be one or more HOST:PORT, joined by commas
  inline-csi-driver:
    patterns: ['(?i)^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 63
    must: be at most 63 letters, digits, hyphens and dots, with a letter or digit at both ends of each part
