package export

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
)

func TestEveryRuleThatCanRunIsInATemplate(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	var all string
	for _, name := range []string{"k8s-1.11", "k8s-1.21", "latest", "openshift-3.11"} {
		files := export(t, name, GatekeeperOptions{})
		all += joined(files, "templates/")
		for _, file := range files {
			if size := len(encode(t, decode(t, string(file.Text)))); size > applyLimit {
				t.Errorf("%s has %d bytes as JSON", file.Path, size)
			}
		}
	}
	for _, rule := range must(engine.Builtin())(t).Rules {
		if present := strings.Contains(all, "package "+rule.Package+"\n"); present != (rule.Needs == "") {
			t.Errorf("%s needs %q, and its presence is %v", rule.ID, rule.Needs, present)
		}
	}
}

func TestATemplateThatIsTooLargeIsSplit(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	catalog, on := must(engine.Builtin())(t), resolve(t, "k8s-1.20")
	whole, largest := must(gatekeeperWithin(1<<30, catalog, on, GatekeeperOptions{}))(t), 0
	for _, file := range whole {
		largest = max(largest, len(encode(t, decode(t, string(file.Text)))))
	}
	split := must(gatekeeperWithin(largest-1, catalog, on, GatekeeperOptions{}))(t)
	rulesIn := func(files []File) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`\{"id":"[^"]+"`).FindAllString(joined(files, "templates/"), -1)))
	}
	if len(split) <= len(whole) || len(rulesIn(whole)) == 0 || !slices.Equal(rulesIn(split), rulesIn(whole)) {
		t.Errorf("%d files with %d rules became %d with %d", len(whole), len(rulesIn(whole)), len(split), len(rulesIn(split)))
	}
	if _, err := gatekeeperWithin(1000, catalog, on, GatekeeperOptions{}); err == nil || !strings.Contains(err.Error(), "kubectl apply takes 1000") {
		t.Errorf("got %v", err)
	}
}

func TestAReferenceThatGatekeeperWouldMissIsRefused(t *testing.T) {
	for body, want := range map[string]string{
		`findings contains {"message": x} if some x in data.lib.crdpolicy.host.object.items`: "rule.rego:6: in Gatekeeper data.lib.crdpolicy.host",
		"import input.object as it\nfindings contains {\"message\": it.kind}":                "rule.rego:6: Gatekeeper refuses imports of input",
		"import rego.v1\nfindings contains {\"message\": `\n# no comment`}":                  "",
	} {
		folder := t.TempDir()
		text := "# METADATA\n# title: A\n# custom: {effect: hazard}\npackage lib.crdpolicy.rules.team.a\n\n" + body + "\n"
		if err := os.WriteFile(filepath.Join(folder, "rule.rego"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		module := must(engine.New(engine.Options{Policies: []string{folder}}))(t).Catalog.Modules("lib.crdpolicy.rules.team.a")
		got, err := forGatekeeper(module[len(module)-1])
		switch {
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("got %v, want %q", err, want)
		case want == "" && got != "package lib.crdpolicy.rules.team.a\n\nfindings contains {\"message\": `\n# no comment`}\n":
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestTargetsGetNamesOfTheirOwn(t *testing.T) {
	valid, taken := regexp.MustCompile(`^[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?$`), map[string]string{}
	for _, name := range []string{
		"k8s-1.11", "k8s-1.11.2", "k8s-1.1.12", "k8s-1-11", "openshift-3.11", "Prod EU\n\"", "prod-eu", "../..", "κ8s",
		strings.Repeat("long", 30) + "1", strings.Repeat("long", 30) + "2",
	} {
		on := *resolve(t, "k8s-1.11")
		on.Name = name
		g := &gatekeeper{target: &on}
		for _, made := range []string{g.template("workloads2", regoSource{}).Metadata.Name, g.constraint("workloads2", &family{}, "warning").Metadata.Name} {
			if !valid.MatchString(made) || taken[made] != "" {
				t.Errorf("%q makes %q, as does %q", name, made, taken[made])
			}
			taken[made] = name
		}
	}
}
