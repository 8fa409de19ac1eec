package engine

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// withCustom gives the catalog with a team's own rules and libraries added from a folder.
func (c *Catalog) withCustom(folder string) (*Catalog, error) {
	modules, err := readModules(os.DirFS(folder), filepath.ToSlash(folder))
	if err != nil {
		return nil, fmt.Errorf("policies in %s: %w", folder, err)
	}
	for _, module := range modules {
		if err := c.admit(module); err != nil {
			return nil, err
		}
	}
	extended := &Catalog{Rules: slices.Clone(c.Rules), packages: maps.Clone(c.packages)}
	if err := extended.add(modules); err != nil {
		return nil, err
	}
	if len(extended.Rules) == len(c.Rules) {
		return nil, fmt.Errorf("policies in %s: no .rego file has a package %sCATEGORY.NAME", folder, rulePrefix)
	}
	return extended, nil
}

// admit refuses a module that would change a built-in package, or that would never run.
func (c *Catalog) admit(module Module) error {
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
