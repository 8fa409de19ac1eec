package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
)

// program is some of the rules, compiled.
type program struct {
	// runners and reads have an entry for each rule of the catalog, which is nil unless the rule is in the program.
	// Rules that were compiled together share a runner.
	runners []runner
	reads   []*Reads
}

var capabilities = sync.OnceValue(sandbox)

func parse(module Module) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	return ast.ParseModuleWithOpts(module.File, module.Source, options)
}

// compilePackages parses on all cores, and then compiles. The compiler works on copies, so libraries are parsed once.
func (c *Catalog) compilePackages(in mode, names ...string) (*ast.Compiler, error) {
	modules := c.Modules(names...)
	parsed, err := parallel.Collect(context.Background(), modules, func(_ context.Context, module Module) (*ast.Module, error) {
		if known, isKnown := c.libraries.Load(module); isKnown {
			library, _ := known.(*ast.Module)
			return library, nil
		}
		fresh, err := parse(module)
		if err == nil && !strings.HasPrefix(module.Package, rulePrefix) {
			c.libraries.Store(module, fresh)
		}
		return fresh, err
	})
	if err != nil {
		return nil, err
	}
	byFile := make(map[string]*ast.Module, len(modules))
	for i, module := range modules {
		byFile[module.File] = parsed[i]
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSkipStages(in.skips...)
	if compiler.Compile(byFile); compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}

func (c *Catalog) emptyProgram() *program {
	return &program{runners: make([]runner, len(c.Rules)), reads: make([]*Reads, len(c.Rules))}
}

func (c *Catalog) everyRule() []int {
	rules := make([]int, len(c.Rules))
	for i := range rules {
		rules[i] = i
	}
	return rules
}

// compile gives a new program, with the rules added to those of the old one.
func (c *Catalog) compile(old *program, rules []int, in mode, libraries ...string) (*program, error) {
	names := append([]string{RouterPackage}, libraries...)
	for _, rule := range rules {
		names = append(names, c.Rules[rule].Package)
	}
	compiler, err := c.compilePackages(in, names...)
	if err != nil {
		return nil, err
	}
	run, err := in.prepare(compiler, entryPoint)
	if err != nil {
		return nil, err
	}
	p := &program{runners: slices.Clone(old.runners), reads: slices.Clone(old.reads)}
	for _, rule := range rules {
		p.runners[rule], p.reads[rule] = run, readsOf(compiler, c.Rules[rule])
	}
	return p, nil
}

func (p *program) has(rule int) bool { return p.runners[rule] != nil }

func (p *program) lacks(rule int) bool { return p.runners[rule] == nil }

// together gives the rules that share the first one's runner, and the others.
func (p *program) together(rules []int) (batch, others []int) {
	for _, rule := range rules {
		if p.runners[rule] == p.runners[rules[0]] {
			batch = append(batch, rule)
		} else {
			others = append(others, rule)
		}
	}
	return batch, others
}
