package engine

import (
	"runtime"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"
)

// program is some of the rules, compiled.
type program struct {
	run runner
	// reads has an entry for each rule of the catalog, which is nil unless the rule is in the program.
	reads []*Reads
}

var capabilities = sync.OnceValue(sandbox)

func parse(module Module) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	return ast.ParseModuleWithOpts(module.File, module.Source, options)
}

// compileModules parses on all cores, and then compiles.
func compileModules(compiler *ast.Compiler, modules []Module) error {
	parsed := make([]*ast.Module, len(modules))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, module := range modules {
		group.Go(func() (err error) {
			parsed[i], err = parse(module)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	byFile := make(map[string]*ast.Module, len(modules))
	for i, module := range modules {
		byFile[module.File] = parsed[i]
	}
	if compiler.Compile(byFile); compiler.Failed() {
		return compiler.Errors
	}
	return nil
}

// compile makes a program of the rules for which wanted is set.
func (c *Catalog) compile(wanted []bool, in mode) (*program, error) {
	names := []string{RouterPackage}
	for i, rule := range c.Rules {
		if wanted[i] {
			names = append(names, rule.Package)
		}
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSkipStages(in.skips...)
	if err := compileModules(compiler, c.Modules(names...)); err != nil {
		return nil, err
	}
	run, err := in.prepare(compiler)
	if err != nil {
		return nil, err
	}
	p := &program{run: run, reads: make([]*Reads, len(c.Rules))}
	for i, rule := range c.Rules {
		if wanted[i] {
			p.reads[i] = readsOf(compiler, rule)
		}
	}
	return p, nil
}

func (p *program) has(rules []int) bool {
	for _, rule := range rules {
		if p.reads[rule] == nil {
			return false
		}
	}
	return true
}
