package secret_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

func TestAMessageKeepsItsCauseAndNoValue(t *testing.T) {
	var public secret.Public
	public.Text("shop/templates/db.yaml")
	public.Keys(map[string]any{"db": map[string]any{"password": "S3CRET", "pin:S3CRET": nil}})
	public.Template([]byte(`b: {{ required "give the bouncer a passphrase" .Values.db.password | default "S3CRET" | eq }}`))
	public.Manifests([]byte("namePrefix: prod-\nsecretGenerator:\n- name: web\n  literals: [a=S3CRET]\n"))
	for message, want := range map[string]string{
		`shop/templates/db.yaml:6:14: at <.Values.db.password>: range can't iterate over S3CRET`: `shop/templates/db.yaml:6:14: at <.Values.db.password>: range can't iterate over ***`,
		`error calling eq: non-comparable type map[db:map[password:S3CRET x1]]: common.Values`:   `error calling eq: non-comparable type ***]]: common.Values`,
		"yaml: line 3: unknown anchor 'S3CRET' referenced":                                       "yaml: line 3: unknown anchor '***' referenced",
		"cannot unmarshal !!str `S3CRE...` into int":                                             "cannot unmarshal !!str `***` into int",
		"invalid value [83 51 67], 123456 and p@$$ !! w0rd":                                      "invalid value [*** and ***",
		"give the bouncer a passphrase":                                                          "give the bouncer a passphrase",
		"no resource prod-web\n  in a=S3CRET":                                                    "no resource prod-web in ***",
		"the-secret-value is invalid":                                                            "*** is invalid",
	} {
		if got := public.Message(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestURLsLoseTheirCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"cannot reach https://me:S3CRET@example.com/a.git":     "cannot reach https://***@example.com/a.git",
		"https://S3CRET@example.com//base?ref=v1&token=S3CRET": "https://***@example.com//base?ref=v1&token=***",
		"https://me:S3/CR@ET@example.com/a":                    "https://***@example.com/a",
		"redis://:S3CRET@cache:6379":                           "redis://***@cache:6379",
		"ssh://git@example.com/a":                              "ssh://git@example.com/a",
		"oci://example.com:5000/chart@sha256:0a":               "oci://example.com:5000/chart@sha256:0a",
	} {
		if got := secret.URLs(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func object(t *testing.T, text string) (parsed map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func TestMaskWithholdsSecretsAndKeepsTheRest(t *testing.T) {
	for _, text := range []string{
		`{apiVersion: v1, kind: Secret, metadata: {name: kept, annotations: {copy: S3CRET}}, data: {a: S3CRET}}`,
		`{apiVersion: v1, kind: Secret, stringData: {kept: [S3CRET], "p:S3CRET": null, S3CRET: null}, stray: S3CRET}`,
		`{apiVersion: v1, kind: Secrt, data: {kept: S3CRET}}`,
		`{apiVersion: a.io/v1, kind: Wrapper, spec: {note: kept, objects: [{kind: Secret, data: {a: S3CRET}}]}}`,
		`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {values: {image: {tag: kept}, greeting: S3CRET}}}`,
		`{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {helm: {parameters: [{name: kept, value: S3CRET}], values: "a: S3CRET"}}}`,
		`{kind: Kustomization, patches: [{patch: "kind: Secret\ndata: {a: S3CRET}"}, {patch: "a: kept"}]}`,
		`{secretGenerator: [{name: kept, literals: [a=S3CRET]}]}`,
		`{apiVersion: v1, kind: ConfigMap, data: {a: kept, url: "https://me:S3CRET@example.com", b: "from TAKEN-S3CRET"}}`,
	} {
		plain := object(t, text)
		before := asJSON(plain)
		if got := asJSON(secret.Mask(plain, "TAKEN-S3CRET")); strings.Contains(got, "S3CRET") || !strings.Contains(got, "kept") {
			t.Errorf("%s\ngives %s", text, got)
		}
		if asJSON(plain) != before {
			t.Errorf("%s was changed", text)
		}
	}
}

func TestAMaskedChangeShowsWhichValuesDiffer(t *testing.T) {
	before, after := secret.MaskChange(
		object(t, `{kind: Secret, data: {same: a, changed: b, gone: c}}`), object(t, `{kind: Secret, data: {same: a, changed: d}}`))
	const want = `{"changed":"*** (before)","gone":"***","same":"***"}{"changed":"*** (after)","same":"***"}`
	if got := asJSON(before["data"]) + asJSON(after["data"]); got != want {
		t.Errorf("got %s", got)
	}
}

func TestRedactFindsAValueHoweverARuleQuotesIt(t *testing.T) {
	values := secret.In(object(t, `{kind: Secret, metadata: {name: shop}, data: {a: UzNDUkVU}, stringData: {user: shop, b: "two\nlinesOfText", "p:hunter2": null}}`))
	for said, want := range map[string]string{
		`UzNDUkVU is S3CRET`:        `*** is ***`,
		`not "two\nlinesOfText"`:    `not "***"`,
		`not "linesOf..."`:          `not "***..."`,
		`stringData["p:hunter2"]`:   `stringData["***"]`,
		`shop needs the key b, too`: `shop needs the key b, too`,
	} {
		if got := values.Redact(said); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
