package render

import (
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func pathOf(dotted string) (path manifest.Path) {
	for step := range strings.SplitSeq(dotted, ".") {
		path = append(path, manifest.NewPath(step)...)
	}
	return path
}

func TestUnfilled(t *testing.T) {
	for _, c := range []struct {
		text, path string
		// walked and named say whether a refusal is put down to a placeholder in each kind of file, and dropped whether a loss is.
		walked, named, dropped bool
	}{
		{text: "a: ${VAR}", path: "a", walked: true},
		{text: "a: web-$(VAR)", path: "a", walked: true},
		{text: "a: $VAR", path: "a", walked: true},
		{text: "a: <your name>", path: "a", walked: true},
		{text: "a: {{ .Values.a }}", path: "a", walked: true},
		{text: "a: '{{ .Values.a }}'", path: "a", walked: true},
		{text: "a: {VAR}", path: "a", walked: true},
		{text: "a: __INGRESS_HOST__.example.com", path: "a", walked: true},
		{text: "a: v@VERSION@", path: "a", walked: true},
		{text: "a: web-%STAGE%", path: "a", walked: true},
		{text: "a: PLACEHOLDER_ADDRESS", path: "a", walked: true},
		{text: "a: CHANGEME", path: "a", walked: true},
		{text: "a: YOUR_DOMAIN", path: "a", walked: true},
		{text: "kind: Secret\ndata: {a: VAULT_TOKEN}", path: "data.a", walked: true},
		{text: "a: ${SPEC}", path: "a.missing", walked: true},
		{text: "a: {b: <name>}", path: "a", walked: true},
		{text: "a: {$(KEY): b}", path: "a.$(KEY)", walked: true, dropped: true},
		{text: "a: ENC[AES256_GCM,data:abc,type:str]", path: "a", walked: true, named: true},
		{text: "sops: {mac: abc}", path: "sops", walked: true, named: true, dropped: true},

		{text: "a: ${VAR}\nb: Bad", path: "b"},
		{text: "a: {b: <name>}", path: "a.missing"},
		{text: "a: {b: <name>, c: {d: e}}", path: "a"},
		{text: "a: ${VAR:=Bad}", path: "a"},
		{text: "a: DB_HOST", path: "a"},
		{text: "a: EXCHANGE_MEMBER", path: "a"},
		{text: "a: caf%C3%A9", path: "a"},
		{text: "kind: Secret\nmetadata: {name: DB_PASSWORD}", path: "metadata.name"},
		{text: "kind: Secret\ndata: {a: hunter_2}", path: "data.a"},
		{text: "a: costs $5", path: "a"},
		{text: "a: (?P<name>x)(?<other>y)", path: "a"},
		{text: "a: '%!s(<nil>)'", path: "a"},
		{text: "a: |\n  echo ${VAR}\n  exit", path: "a"},
		{text: "openAPIV3Schema: {pattern: '$(x)('}", path: "openAPIV3Schema.pattern"},
		{text: "sops: typo", path: "sops"},
	} {
		walked, named := ParseWalked("", 1, []byte(c.text)).Documents[0], manifest.Parse("", 1, []byte(c.text))[0]
		_, inWalked := Unfilled(walked, pathOf(c.path))
		_, inNamed := Unfilled(named, pathOf(c.path))
		_, dropped := UnfilledKey(walked, pathOf(c.path))
		if inWalked != c.walked || inNamed != c.named || dropped != c.dropped {
			t.Errorf("%q at %s: walked %t, named %t, dropped %t", c.text, c.path, inWalked, inNamed, dropped)
		}
	}
}
