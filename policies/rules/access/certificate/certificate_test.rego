package lib.crdpolicy.rules.access.certificate_test

import data.lib.crdpolicy.rules.access.certificate

_found(asked) := [finding.message | some finding in found] if {
	found := certificate.findings with input as asked
}

_of(family, node) := found if {
	found := _found({}) with data.lib.crdpolicy.visit.nodes as {family: {[[], node]}}
}

_request(text) := _of("certificates.CertificateSigningRequestSpec", {"request": base64.encode(text)})

_bundle(text) := _of("certificates.ClusterTrustBundleSpec", {"trustBundle": text})

_asking := `-----BEGIN CERTIFICATE REQUEST-----
MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhAOx8t0td5U1d4Imlprqy
tFX88V+fvTkIpA0wX/+wGcHDoAAwBQYDK2VwA0EAUzZHDFlMPjBT8RUpCPSHKQgh
TxgI+y6ma+j5/txSEi6AYeeW8MYRDI3ecYdpk2ZELFqmVTTAbM8Yz6UAlGXtDw==
-----END CERTIFICATE REQUEST-----
`

_authority := `-----BEGIN CERTIFICATE-----
MIIBLjCB4aADAgECAhRulk0MS8kNPRpRm86V3nDZvK2g/DAFBgMrZXAwDDEKMAgG
A1UEAwwBYTAgFw0yNjEyMjkxNjQ1MTdaGA8yMTI2MTIwNTE2NDUxN1owDDEKMAgG
A1UEAwwBYTAqMAUGAytlcAMhAMr7O0yZZshW1kVvnA6J0Uoqj3FPutIKY/ynLeJK
6NwYo1MwUTAdBgNVHQ4EFgQUaO8x1iOuLbIOjrAw5VEaeVpH+m8wHwYDVR0jBBgw
FoAUaO8x1iOuLbIOjrAw5VEaeVpH+m8wDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXAD
QQB8vnJj6CLSHS/CKy+I+FFofH3JXSejMhJbK//oTFVWObIT/Jzah2gPLXy/qXaF
gnHTafZ5J9iNhRSryO+yNKkD
-----END CERTIFICATE-----
`

_leaf := `-----BEGIN CERTIFICATE-----
MIIBKDCB26ADAgECAhQL0YI/f7YPgWkyTY95kk1TavTOyjAFBgMrZXAwDDEKMAgG
A1UEAwwBYTAgFw0yNjEyMjkxNjQ1MTdaGA8yMTI2MTIwNTE2NDUxN1owDDEKMAgG
A1UEAwwBYTAqMAUGAytlcAMhAAcHBC0fe7gycsGKSj+at5ycPDReHirfeSB1gfin
Z2Aio00wSzAdBgNVHQ4EFgQUPwES4eDT0w+rYc7h+7+W84DaF4UwHwYDVR0jBBgw
FoAUPwES4eDT0w+rYc7h+7+W84DaF4UwCQYDVR0TBAIwADAFBgMrZXADQQCfzOIw
IN9ejfspyPynWjlsHKNUmI1nX1vYVtAtUb0x/PuJBtnTSDfjCkPeaTwP8ttbUdx5
Qn8tsQFBXEs+oAIL
-----END CERTIFICATE-----
`

test_a_request if _request(_asking) == []

test_a_certificate_is_no_request if count(_request(_authority)) == 1

test_a_damaged_request if count(_request(replace(_asking, "MI", "AA"))) == 1

test_an_authority if _bundle(_authority) == []

test_no_certificate if _bundle("text") == ["trustBundle holds no certificate in PEM"]

test_a_leaf if startswith(_bundle(concat("", [_authority, _leaf]))[0], "entry 1 ")

test_twice if _bundle(concat("", [_authority, _authority])) == ["trustBundle holds a certificate twice"]
