# METADATA
# title: A Secret lacks what its type needs
# description: |
#   Each built-in type of Secret has keys that it must hold, in `data` or `stringData`. A registry's credentials must be
#   a JSON object, and a service account's token must name the account.
# custom:
#   effect: rejected
#   triggers:
#     - 'core.Secret.type~^kubernetes\.io/'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Secret
#         metadata: {name: site}
#         type: kubernetes.io/tls
#         stringData:
#           tls.crt: CERTIFICATE
#       +   tls.key: KEY
package lib.crdpolicy.rules.config.secret_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, [_map(secret), key], message, "add it, or set type to Opaque") if {
	some [path, secret] in visit.nodes["core.Secret"]
	type := host.target.tables.secret_types[secret.type]
	not type.oneWillDo
	some key in type.keys
	not key in _keys(secret)
	message := sprintf("a Secret of type %s needs the key %s", [secret.type, key])
}

findings contains shape.fault(path, [_map(secret)], message, "add one, or set type to Opaque") if {
	some [path, secret] in visit.nodes["core.Secret"]
	type := host.target.tables.secret_types[secret.type]
	type.oneWillDo
	{key | some key in type.keys} & _keys(secret) == set()
	message := sprintf("a Secret of type %s needs the key %s", [secret.type, words.either(type.keys)])
}

findings contains shape.fault(path, [map, key], sprintf("%s %s", [key, fault]), "correct its value") if {
	some [path, secret] in visit.nodes["core.Secret"]
	type := host.target.tables.secret_types[secret.type]
	some key in type.keys
	[map, text] := _value(secret, key)
	fault := _content_fault(type.holds, text)
}

findings contains shape.fault(["metadata"], ["annotations", key], message, "set it to the name of the service account") if {
	some [_, secret] in visit.nodes["core.Secret"]
	secret.type == "kubernetes.io/service-account-token"
	key := "kubernetes.io/service-account.name"
	object.get(secret, ["metadata", "annotations", key], null) in {"", null}
	message := sprintf("a service account's token needs the annotation %s", [key])
}

_keys(secret) := {key | some map in ["data", "stringData"]; some key in object.keys(secret[map])}

_map(secret) := "stringData" if {
	secret.stringData
} else := "data"

# The map that the key's value comes from, and that value as text.
_value(secret, key) := ["stringData", secret.stringData[key]] if {
	secret.stringData[key]
} else := ["data", base64.decode(secret.data[key])]

_content_fault("text", "") := "is empty"

_content_fault("json", text) := "is not a JSON object" if not _decodes_as_map(text)

_decodes_as_map(text) if {
	json.is_valid(text)
	regex.match(`^\s*[{n]`, text)
}
