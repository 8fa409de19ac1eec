package lib.crdpolicy.rules.change.ca_bundle_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.ca_bundle

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := ca_bundle.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_certificate := base64.encode(`-----BEGIN CERTIFICATE-----
MIIBLjCB4aADAgECAhRc0QOamoLrm1gzgoqK8EVfOCGl3DAFBgMrZXAwDTELMAkG
A1UEAwwCY2EwHhcNMjYxMjI1MTc0ODU0WhcNMjYxMjI2MTc0ODU0WjANMQswCQYD
VQQDDAJjYTAqMAUGAytlcAMhACMUzCF2kWCPnYdlNKySx2qgMyQaFJC9uts5mUq0
coTro1MwUTAdBgNVHQ4EFgQUj4iNfSaYYVU0n4VBdG62cs+xHrowHwYDVR0jBBgw
FoAUj4iNfSaYYVU0n4VBdG62cs+xHrowDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXAD
QQC2vJLRKjUY8ZmXFqMGtVOTdh8AOPRs/GwpOgM/vI7d3cy5fzFVv9+1tL1Hc95A
ffzi3dQoijUYM85QjZHphHAC
-----END CERTIFICATE-----
`)

_bundle(text) := {"conversion": {"strategy": "Webhook", "webhook": {"clientConfig": {"caBundle": text}}}}

test_a_placeholder_in_place_of_a_certificate if count(_findings(_bundle(_certificate), _bundle("Cg=="))) == 1

test_a_placeholder_in_place_of_nothing if count(_findings({}, _bundle("Cg=="))) == 1

test_a_placeholder_that_was_there if _findings(_bundle("Cg=="), _bundle("Cg==")) == set()

test_a_certificate if _findings({}, _bundle(_certificate)) == set()
