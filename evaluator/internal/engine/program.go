package engine

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"golang.org/x/sync/errgroup"
)

// program is some of the rules, compiled.
type program struct {
	compiler *ast.Compiler
	query    ast.Body
	store    storage.Store
	txn      storage.Transaction
	// reads has an entry for each rule of the catalog, which is nil unless the rule is in the program.
	reads []*Reads
}

var capabilities = sync.OnceValue(sandbox)

func parse(module Module) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	return ast.ParseModuleWithOpts(module.File, module.Source, options)
}

// compileModules parses on all cores, and then compiles.
func compileModules(modules []Module) (*ast.Compiler, error) {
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
		return nil, err
	}
	byFile := make(map[string]*ast.Module, len(modules))
	for i, module := range modules {
		byFile[module.File] = parsed[i]
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	if compiler.Compile(byFile); compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}

// compile makes a program of the rules for which wanted is set.
func (c *Catalog) compile(wanted []bool) (*program, error) {
	names := []string{RouterPackage}
	for i, rule := range c.Rules {
		if wanted[i] {
			names = append(names, rule.Package)
		}
	}
	compiler, err := compileModules(c.Modules(names...))
	if err != nil {
		return nil, err
	}
	p := &program{compiler: compiler, store: inmem.New(), reads: make([]*Reads, len(c.Rules))}
	if p.query, err = compiler.QueryCompiler().Compile(ast.MustParseBody("found = data." + RouterPackage + ".violations")); err != nil {
		return nil, fmt.Errorf("compiling the router's query: %w", err)
	}
	// The store stays empty, so one transaction serves every evaluation.
	if p.txn, err = p.store.NewTransaction(context.Background()); err != nil {
		return nil, fmt.Errorf("opening OPA's store: %w", err)
	}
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

// run asks the router for the violations in the input.
func (p *program) run(ctx context.Context, input *ast.Term) (ast.Value, error) {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	var found ast.Value
	err := topdown.NewQuery(p.query).
		WithCompiler(p.compiler).WithStore(p.store).WithTransaction(p.txn).WithInput(input).WithCancel(cancel).
		Iter(ctx, func(bindings topdown.QueryResult) error {
			found = bindings["found"].Value
			return nil
		})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return found, err
}
