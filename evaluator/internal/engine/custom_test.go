package engine

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

const header = `# METADATA
# title: Ours
# custom:
#   effect: hazard
package lib.crdpolicy.rules.team.our_rule

`

func runCustom(ctx context.Context, t *testing.T, source string) ([]request.Finding, error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "ours.rego"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	e, err := New(Options{Policies: []string{folder}})
	if err != nil {
		return nil, err
	}
	document := manifest.Parse("a.yaml", 1, []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"))[0]
	return e.Evaluate(ctx, request.ToCreate(document, must(target.Resolve([]string{"1.34"}, target.Options{}))[0]), nil)
}

func TestACustomRuleHasTheHelpersAndTheTarget(t *testing.T) {
	source := header + `import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains {"path": ["metadata", "name"], "message": concat(" on ", [words.quote(host.object.metadata.name), host.target.name])}
`
	for _, saved := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")} {
		findings := must(runCustom(context.Background(), t, saved))
		if len(findings) != 1 {
			t.Fatalf("got %v", findings)
		}
		if f := findings[0]; f.Rule != "team/our-rule" || f.Message != `"a" on k8s-1.34` || f.Severity != "warning" || f.Line != 4 {
			t.Errorf("got %+v", f)
		}
	}
}

func TestAMistakeInACustomRuleNamesItsPlace(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a rule reached the network") }))
	defer server.Close()
	calling := func(call string) string {
		return header + `findings contains {"message": sprintf("%v", [` + call + `])}`
	}

	for source, want := range map[string]string{
		calling(`http.send({"method": "get", "url": "` + server.URL + `"})`): `ours.rego:7.*undefined function http.send`,
		calling(`json.match_schema({}, {"$ref": "` + server.URL + `"})`):     `ours.rego:7.*undefined function json.match_schema`,
		calling(`json.verify_schema({"$ref": "` + server.URL + `"})`):        `ours.rego:7.*undefined function json.verify_schema`,
		calling(`net.lookup_ip_addr("localhost")`):                           `ours.rego:7.*undefined function net.lookup_ip_addr`,
		calling(`opa.runtime()`):                                             `ours.rego:7.*undefined function opa.runtime`,

		header + "findings contains {":                                 `ours.rego:7.*parse_error`,
		header + "findings contains x if true":                         `ours.rego:7.*unsafe`,
		header + `deny contains "no"`:                                  `ours.rego:5: a rule must define`,
		header + `findings contains {"path": []}`:                      `ours.rego: a finding's shape`,
		header + `findings contains "no"`:                              `ours.rego: a finding's shape`,
		header + `findings contains {"path": "spec", "message": "m"}`:  `ours.rego: a finding's shape`,
		header + `findings contains {"message": "m", "effect": "bad"}`: `ours.rego: a finding's effect`,
		strings.Replace(calling("1"), "hazard", "harm", 1):             `ours.rego:1: METADATA: custom.effect is one of`,
		"package lib.crdpolicy.rules.team.x\nfindings contains {}":     `ours.rego:1: a rule needs a METADATA block`,
		"package main\ndeny contains 1":                                `ours.rego:1: the package must be`,
		"package lib.crdpolicy.words\nx := 1":                          `ours.rego:1: package lib.crdpolicy.words is taken`,
		"package lib.crdpolicy.ours\nx := 1":                           `no .rego file has a package`,
	} {
		if _, err := runCustom(context.Background(), t, source); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s\ngave %v, want %s", source, err, want)
		}
	}
}

func TestAnEndlessRuleCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_, err := runCustom(ctx, t, header+`_n := numbers.range(1, 10000)

findings contains {"message": "m"} if { some a in _n; some b in _n; some c in _n; a + b + c < 0 }`)
	if err == nil || !strings.Contains(err.Error(), "deadline") {
		t.Errorf("got %v", err)
	}
}
