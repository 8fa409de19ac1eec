# The syntaxes that many kinds share. Source: k8s.io/apimachinery, pkg/util/validation and pkg/api/validation.
formats:
  dns-label:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?$']
    maxLength: 63
    must: be at most 63 lower-case letters, digits and hyphens, and start and end with a letter or digit
  dns-1035-label:
    patterns: ['^[a-z]([-a-z0-9]*[a-z0-9])?$']
    maxLength: 63
    must: be at most 63 lower-case letters, digits and hyphens, start with a letter and end with a letter or digit
  dns-subdomain:
    patterns: ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$']
    maxLength: 253
    must: be at most 253 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part
  qualified-name:
    patterns: ['^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$']
    maxPartLengths: [253, 63]
    must: be at most 63 letters, digits, '-', '_' and '.' that start and end with a letter or digit, after an optional lower-case prefix such as example.com/
  annotation-key:
    patterns: ['(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]*[a-z0-9])?$']
    maxPartLengths: [253, 63]
    must: be at most 63 letters, digits, '-', '_' and '.' that start and end with a letter or digit, after an optional prefix such as example.com/
  label-value:
    patterns: ['^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$']
    maxLength: 63
    must: be at most 63 letters, digits, '-', '_' and '.', and start and end with a letter or digit
  port-name:
    patterns: ['^[a-z0-9]+(-[a-z0-9]+)*$', '[a-z]']
    maxLength: 15
    must: be at most 15 lower-case letters, digits and single inner hyphens, with at least one letter
  path-segment:
    patterns: ['^[^/%]*$', '^$|[^.]|\.\.\.']
    must: not contain '/' or '%', nor be '.' or '..'
  config-key:
    patterns: ['^[-._a-zA-Z0-9]+$', '^\.?[^.]']
    maxLength: 253
    must: be at most 253 letters, digits, '-', '_' and '.', and neither be '.' nor start with '..'
  c-identifier:
    patterns: ['^[A-Za-z_][A-Za-z0-9_]*$']
    must: be letters, digits and '_', and not start with a digit
  percent:
    patterns: ['^[0-9]+%$']
    must: be a whole number, or a percentage such as 25%
  # Leading zeros pass, as they do in the server's lenient parser. The IPv6 half admits a few malformed addresses.
  ip:
    patterns: ['^((0*(25[0-5]|2[0-4]\d|1?\d?\d)\.){3}0*(25[0-5]|2[0-4]\d|1?\d?\d)|[0-9a-fA-F:]*::[0-9a-fA-F:.]*|([0-9a-fA-F]+:){6}[0-9a-fA-F]+[:.][0-9a-fA-F.]+)$', &one-gap '^([^:]+(:[^:]+)*)?(::([^:]+(:[^:]+)*)?)?$']
    must: be an IP address, such as 10.9.8.7 or 2001:db8::1
  cidr:
    patterns: ['^((0*(25[0-5]|2[0-4]\d|1?\d?\d)\.){3}0*(25[0-5]|2[0-4]\d|1?\d?\d)/0*(3[0-2]|[12]?\d)|([0-9a-fA-F:]*::[0-9a-fA-F:.]*|([0-9a-fA-F]+:){6}[0-9a-fA-F]+[:.][0-9a-fA-F.]+)/0*(12[0-8]|1[01]\d|\d?\d))$', *one-gap]
    must: be an address range, such as 10.9.8.0/24 or 2001:db8::/64
