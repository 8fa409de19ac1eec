# METADATA
# title: A certificate, or a request for one, is malformed
# description: |
#   A CertificateSigningRequest holds a request in PEM, which is then encoded in base64 once more, and names each usage once.
#   A ClusterTrustBundle holds the certificates of authorities in PEM, each once, and nothing else.
# custom:
#   effect: rejected
#   triggers: [certificates.CertificateSigningRequestSpec, certificates.ClusterTrustBundleSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: certificates.k8s.io/v1
#         kind: CertificateSigningRequest
#         metadata: {name: ann}
#         spec:
#           signerName: example.com/people
#           usages: [client auth]
#       -   request: aGVsbG8=
#       +   request: |
#       +     LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dB
#       +     MVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBT3g4dDB0ZDVVMWQ0SW1scHJxeQp0Rlg4OFYrZnZUa0lw
#       +     QTB3WC8rd0djSERvQUF3QlFZREsyVndBMEVBVXpaSERGbE1QakJUOFJVcENQU0hLUWdoClR4Z0kr
#       +     eTZtYStqNS90eFNFaTZBWWVlVzhNWVJESTNlY1lkcGsyWkVMRnFtVlRUQWJNOFl6NlVBbEdYdER3
#       +     PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
package lib.crdpolicy.rules.access.certificate

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["request"], "request holds no certificate request in PEM", fix) if {
	some [path, spec] in visit.nodes["certificates.CertificateSigningRequestSpec"]
	spec.request != ""
	text := base64.decode(spec.request)
	not _is_request(text)
	fix := "use the output of openssl req -new, in base64"
}

findings contains shape.fault(path, ["usages", i], "usages already has this one", "remove it") if {
	host.object.apiVersion == "certificates.k8s.io/v1"
	some [path, spec] in visit.nodes["certificates.CertificateSigningRequestSpec"]
	some i, usage in spec.usages
	usage in array.slice(spec.usages, 0, i)
}

findings contains shape.fault(path, ["trustBundle"], _bundle_fault(_blocks(bundle)), "list each authority's certificate once") if {
	some [path, spec] in visit.nodes["certificates.ClusterTrustBundleSpec"]
	bundle := object.get(spec, "trustBundle", "")
}

_blocks(text) := regex.find_n(`(?s)-----BEGIN [A-Z0-9 ]+-----.*?-----END [A-Z0-9 ]+-----`, text, -1)

_is_request(text) if {
	block := _blocks(text)[0]
	startswith(block, "-----BEGIN CERTIFICATE REQUEST-----")
	crypto.x509.parse_certificate_request(block)
}

_is_authority(block) if crypto.x509.parse_certificates(block)[0].IsCA

_bundle_fault(blocks) := "trustBundle holds no certificate in PEM" if {
	blocks == []
} else := sprintf("entry %d of trustBundle is not the certificate of an authority", [wrong]) if {
	wrong := [i | some i, block in blocks; not _is_authority(block)][0]
} else := "trustBundle holds a certificate twice" if {
	count({block | some block in blocks}) < count(blocks)
}
