package engine

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// withCustom gives the catalog with a team's own rules and libraries added from a folder.
func (c *Catalog) withCustom(folder string) (*Catalog, error) {
	modules, err := readModules(workspace.Disk().Sub(folder), filepath.ToSlash(folder))
	if err != nil {
		return nil, fmt.Errorf("policies in %s: %w", folder, err)
	}
	for _, module := range modules {
		if err := c.vet(module); err != nil {
			return nil, err
		}
	}
	extended := &Catalog{Rules: slices.Clone(c.Rules), packages: maps.Clone(c.packages)}
	if err := extended.add(modules); err != nil {
		return nil, err
	}
	for _, rule := range extended.Rules {
		if c.packages[rule.Package] != nil {
			continue
		}
		if err := c.checkTriggers(rule); err != nil {
			return nil, fmt.Errorf("%s: %w", extended.packages[rule.Package][0].File, err)
		}
	}
	if len(extended.Rules) == len(c.Rules) {
		return nil, fmt.Errorf("policies in %s: no .rego file has a package %sCATEGORY.NAME", folder, rulePrefix)
	}
	return extended, nil
}

// checkTriggers refuses a trigger that names nothing, which would keep its rule from ever running.
func (c *Catalog) checkTriggers(rule *Rule) error {
	for _, written := range rule.Triggers {
		name, _, _ := splitTest(written)
		var known []string
		switch sort, rest, _ := strings.Cut(name, "."); sort {
		case "kind":
			if rest != "" && unicode.IsUpper(rune(rest[0])) && !strings.Contains(rest, ".") {
				continue
			}
		case "schema":
			if strings.Contains(c.packages[packagePrefix+"keywords"][0].Source, `"`+rest+`": "`) {
				continue
			}
		case "api", "fault", "facts", "object":
			// Each of these is there because a built-in rule waits for it.
			known = []string{"api.served", "facts.defined"}
			for _, builtIn := range c.Rules {
				known = append(known, builtIn.Triggers...)
			}
		default:
			if target.IsKubernetesStructure(name) {
				continue
			}
			known = target.Structures()
		}
		if !slices.Contains(known, name) {
			return fmt.Errorf("the trigger %s of %s names nothing%s", written, rule.ID, nearmiss.Hint(name, known))
		}
	}
	return nil
}

// vet refuses a module that would change a built-in package, or that would never run.
func (c *Catalog) vet(module Module) error {
	parsed, err := parse(module)
	if err != nil {
		return err
	}
	defines := func(rule *ast.Rule) bool { return rule.Head.Ref()[0].Equal(ast.VarTerm("findings")) }
	where := fmt.Sprintf("%s:%d", module.File, parsed.Package.Location.Row)
	switch {
	case !strings.HasPrefix(module.Package, packagePrefix) || strings.ContainsAny(module.Package, `["`):
		return fmt.Errorf("%s: the package must be %sCATEGORY.NAME for a rule, or %sNAME for a library", where, rulePrefix, packagePrefix)
	case c.packages[module.Package] != nil:
		return fmt.Errorf("%s: package %s is taken by %s", where, module.Package, c.packages[module.Package][0].File)
	case strings.HasPrefix(module.Package, rulePrefix) && !slices.ContainsFunc(parsed.Rules, defines):
		return fmt.Errorf("%s: a rule must define `findings contains ...`", where)
	}
	return nil
}

// sandbox is what any rule may call: all of OPA but the built-ins that reach the network, files or the environment.
func sandbox() *ast.Capabilities {
	// The last two follow $ref to hosts and files.
	barred := []string{"http.send", "net.lookup_ip_addr", "opa.runtime", "json.match_schema", "json.verify_schema"}
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.Builtins = slices.DeleteFunc(slices.Clone(capabilities.Builtins), func(builtin *ast.Builtin) bool {
		return slices.Contains(barred, builtin.Name)
	})
	capabilities.AllowNet = []string{} // nil would allow every host
	return capabilities
}
