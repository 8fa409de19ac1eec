package engine

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/policies"
)

// TestRego is `opa test policies`, so that `go test` runs every test of the project.
func TestRego(t *testing.T) {
	results := must(tester.Run(context.Background(), "../../../policies"))
	for _, result := range results {
		if !result.Pass() {
			t.Error(result, result.Error)
		}
	}
	if len(results) < 2*len(must(Builtin()).Rules) {
		t.Errorf("only %d tests ran", len(results))
	}
}

func TestEveryRuleHasItsFolderAndTest(t *testing.T) {
	categories := strings.Fields("manifest api field metadata crd resource pod workload network storage config access client controller change openshift admission helm gitops update")
	catalog := must(Builtin())
	for _, rule := range catalog.Rules {
		entry := rule.Entry()
		stem := "rules/" + entry.Category + "/" + entry.Name + "/" + entry.Name
		if file := catalog.packages[rule.Package][0].File; file != "policies/"+stem+".rego" || !slices.Contains(categories, entry.Category) {
			t.Errorf("%s is in %s", rule.ID, file)
		}
		if test, _ := fs.ReadFile(policies.Files, stem+"_test.rego"); !strings.Contains(string(test), "\ntest_") {
			t.Errorf("%s has no test", rule.ID)
		}
		if rule.Description == "" {
			t.Errorf("%s has no description", rule.ID)
		}
	}
}

// A misspelt trigger, family or behaviour would silence its rule without a word.
func TestRulesNameOnlyWhatExists(t *testing.T) {
	known := map[string]bool{}
	for _, name := range strings.Fields(`object.unnamed api.served api.off api.removed api.future api.deprecated api.unlisted fault.wrong-type fault.unknown
		fault.gated fault.deprecated fault.required fault.enum fault.format fault.key-format fault.range fault.duplicate`) {
		known[name] = true
	}
	everything := target.Options{RuntimeConfig: "api/all=true", FeatureGates: "AllAlpha=true,AllBeta=true"}
	for _, on := range slices.Concat(
		must(target.Resolve([]string{"k8s-1.9..latest", "openshift-3.11", "openshift-4.18"}, target.Options{})),
		must(target.Resolve([]string{"k8s-1.9..latest"}, everything)),
	) {
		for _, typ := range on.Types {
			known[typ.Family] = true
			for field := range typ.Fields {
				known[typ.Family+"."+field] = true
			}
		}
		for name := range on.Spans {
			known["behaviours."+name], known["spans."+name], known["earlierPatches."+name] = true, true, true
		}
		for name := range on.Gates {
			known["gates."+name], known["gatesOnFrom."+name] = true, true
		}
		for name := range on.Tables {
			known["tables."+name] = true
		}
		for name := range on.Formats {
			known["formats."+name] = true
		}
	}

	catalog := must(Builtin())
	for _, rule := range catalog.Rules {
		if err := catalog.checkTriggers(rule); err != nil {
			t.Error(err)
		}
	}
	reads := must(catalog.Reads())
	for _, rule := range catalog.Rules {
		names := slices.Concat(rule.Triggers, reads[rule.ID].Families)
		for _, path := range reads[rule.ID].Target {
			if len(path) > 1 && !slices.Contains([]string{"apis", "types", "fixedIn"}, path[0]) {
				names = append(names, path[0]+"."+path[1])
			}
		}
		for _, name := range names {
			if name, _, _ = splitTest(name); !known[name] && !strings.HasPrefix(name, "kind.") && !strings.HasPrefix(name, "facts.") &&
				!isKeyword(catalog, name) {
				t.Errorf("%s names %s, which no release has", rule.ID, name)
			}
		}
	}
}

func TestOnlyHostsReadTheInput(t *testing.T) {
	for name, modules := range must(Builtin()).packages {
		if name == HostPackage || strings.HasPrefix(name, packagePrefix+"hosts.") || !strings.HasPrefix(name, packagePrefix) {
			continue
		}
		for _, module := range modules {
			ast.WalkVars(must(parse(module)), func(v ast.Var) bool {
				if v == "input" {
					t.Errorf("%s reads input", module.File)
				}
				return false
			})
		}
	}
}

func TestAnExampleHasTwoSides(t *testing.T) {
	const diff = "  a: 1\n- b: 2\n+ b: 3\n"
	if failing, mended := sideOf(diff, '-'), sideOf(diff, '+'); failing != "a: 1\nb: 2\n" || mended != "a: 1\nb: 3\n" {
		t.Errorf("got %q and %q", failing, mended)
	}
}

func isKeyword(catalog *Catalog, trigger string) bool {
	keyword, ok := strings.CutPrefix(trigger, "schema.")
	return ok && strings.Contains(catalog.packages[packagePrefix+"keywords"][0].Source, `"`+keyword+`": "`)
}
