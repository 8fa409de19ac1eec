package engine

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/policies"
)

// Names of packages, and the prefix that all of them share. Gatekeeper takes shared code only under lib.
const (
	packagePrefix      = "lib.crdpolicy."
	rulePrefix         = packagePrefix + "rules."
	RouterPackage      = packagePrefix + "router"
	HostPackage        = packagePrefix + "host"
	VisitPackage       = packagePrefix + "visit"
	SchemaVisitPackage = packagePrefix + "schema_visit"
)

// Module is one file of Rego.
type Module struct {
	File    string
	Package string
	Source  string
}

// As gives the module under another package's name, which is how a host's edition stands in for a library.
func (m Module) As(name string) Module {
	return Module{File: m.File, Package: name, Source: strings.Replace(m.Source, "package "+m.Package, "package "+name, 1)}
}

// Catalog is a set of rules and the libraries that they use. It reads their text and compiles nothing.
type Catalog struct {
	// Rules are in the order of their ids.
	Rules    []*Rule
	packages map[string][]Module
	// libraries holds each Module that is no rule, once it is parsed.
	libraries sync.Map
}

// Builtin is the catalog of the rules in the binary.
var Builtin = sync.OnceValues(func() (*Catalog, error) {
	catalog := &Catalog{packages: map[string][]Module{}}
	modules, err := readModules(policies.Files, "policies")
	if err != nil {
		return nil, err
	}
	return catalog, catalog.add(modules)
})

func readModules(files fs.FS, shownAs string) ([]Module, error) {
	var modules []Module
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".rego" || strings.HasSuffix(name, "_test.rego") {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		source := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
		declaration, isFirst := strings.CutPrefix(source, "package ")
		if !isFirst {
			_, declaration, _ = strings.Cut(source, "\npackage ")
		}
		declaration, _, _ = strings.Cut(declaration, "\n")
		declaration, _, _ = strings.Cut(declaration, "#")
		modules = append(modules, Module{File: path.Join(shownAs, name), Package: strings.TrimSpace(declaration), Source: source})
		return nil
	})
	return modules, err
}

func (c *Catalog) add(modules []Module) error {
	type reading struct {
		rule *Rule
		err  error
	}
	// The errors are kept by module, so that the first one is reported whichever core is quicker.
	read, _ := parallel.Collect(context.Background(), modules, func(_ context.Context, module Module) (r reading, _ error) {
		if strings.HasPrefix(module.Package, rulePrefix) {
			r.rule, r.err = readRule(module)
		}
		return r, nil
	})
	for i, module := range modules {
		if strings.HasPrefix(module.Package, rulePrefix) {
			if others := c.packages[module.Package]; others != nil {
				return fmt.Errorf("%s: a rule is one file, and %s already has package %s", module.File, others[0].File, module.Package)
			}
			if read[i].err != nil {
				return read[i].err
			}
			c.Rules = append(c.Rules, read[i].rule)
		}
		c.packages[module.Package] = append(c.packages[module.Package], module)
	}
	slices.SortFunc(c.Rules, func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	return nil
}

// With gives a catalog in which each edition, named by its own package, stands in for the package that is its key.
func (c *Catalog) With(editions map[string]string) *Catalog {
	packages := maps.Clone(c.packages)
	for name, edition := range editions {
		packages[name] = nil
		for _, module := range c.packages[edition] {
			packages[name] = append(packages[name], module.As(name))
		}
	}
	return &Catalog{Rules: c.Rules, packages: packages}
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`data\.lib\.crdpolicy\.[\w.]+`) })

// Modules gives the named packages and all that they refer to, in the order of their names.
// The router refers to no rule by name, so the rules wanted must be named too.
func (c *Catalog) Modules(names ...string) []Module {
	needed := map[string]bool{}
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		for c.packages[name] == nil && strings.Contains(name, ".") {
			name = name[:strings.LastIndex(name, ".")]
		}
		if needed[name] {
			continue
		}
		needed[name] = true
		for _, module := range c.packages[name] {
			for _, found := range reference().FindAllString(module.Source, -1) {
				pending = append(pending, strings.TrimPrefix(found, "data."))
			}
		}
	}
	var modules []Module
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		modules = append(modules, c.packages[name]...)
	}
	return modules
}

// IDs gives those of the rules.
func (c *Catalog) IDs() []string {
	ids := make([]string, len(c.Rules))
	for i, rule := range c.Rules {
		ids[i] = rule.ID
	}
	return ids
}
