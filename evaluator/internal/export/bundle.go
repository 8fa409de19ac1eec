// Package export writes the rules and a target for other hosts: stock OPA, conftest and Gatekeeper.
package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

const hosts = "lib.crdpolicy.hosts."

// entryPoints gives the package name under which a bundle offers each entry point.
var entryPoints = map[string]string{hosts + "opa.entry": "crdpolicy", hosts + "conftest.entry": "main"}

// Bundle writes an OPA bundle of the target and of the rules that need only one object. The bytes depend on nothing else.
// The catalog must be a portable one, with the visit in Rego.
func Bundle(w io.Writer, catalog *engine.Catalog, t *target.Target) error {
	names := []string{hosts + "opa.entry", hosts + "conftest.entry"}
	entries := []engine.Entry{}
	for _, rule := range standalone(catalog) {
		names, entries = append(names, rule.Package), append(entries, rule.Entry())
	}

	roots := []string{"crdpolicy", "lib/crdpolicy", "main"}
	built := bundle.Bundle{
		Manifest: bundle.Manifest{Revision: t.Name, Roots: &roots},
		Data:     map[string]any{"crdpolicy": map[string]any{"target": t, "catalog": entries}},
	}
	built.SetRegoVersion(ast.RegoV1)
	for _, module := range catalog.With(map[string]string{engine.HostPackage: hosts + "opa.host"}).Modules(names...) {
		if name, isEntry := entryPoints[module.Package]; isEntry {
			module = module.As(name)
		}
		// Named by its package, a file of a team's own does not show the folder that it came from.
		path := "/" + strings.ReplaceAll(module.Package, ".", "/") + "/" + baseName(module)
		built.Modules = append(built.Modules, bundle.ModuleFile{URL: path, Path: path, Raw: []byte(module.Source)})
	}
	if err := bundle.NewWriter(w).DisableFormat(true).Write(built); err != nil {
		return fmt.Errorf("writing the bundle of %s: %w", t.Name, err)
	}
	return nil
}

func baseName(module engine.Module) string {
	return module.File[strings.LastIndexAny(module.File, `/\`)+1:]
}

// standalone gives the rules that run without the Go evaluator.
func standalone(catalog *engine.Catalog) []*engine.Rule {
	return slices.DeleteFunc(slices.Clone(catalog.Rules), func(rule *engine.Rule) bool { return rule.Needs != "" || !rule.RunsOn(request.Create) })
}
