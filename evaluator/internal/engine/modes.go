package engine

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/plan"
)

// runner gives the value of one entry point for an input.
type runner interface {
	Run(ctx context.Context, input *ast.Term) (*ast.Term, error)
}

// mode is a way to run compiled rules.
type mode struct {
	skips   []ast.StageID
	prepare func(compiler *ast.Compiler, entry string) (runner, error)
}

const entryPoint = RouterPackage + ".violations"

// planned is for the built-in rules alone. The tests have checked them, so it leaves out the compiler's
// checks, with the indexes that only the interpreter reads.
var planned = mode{
	skips: []ast.StageID{
		ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads, ast.StageSetGraph,
		ast.StageCheckRecursion, ast.StageCheckTypes, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins,
		ast.StageBuildRuleIndices, ast.StageBuildComprehensionIndices, ast.StageBuildRequiredCapabilities,
	},
	prepare: func(compiler *ast.Compiler, entry string) (runner, error) { return plan.New(compiler, entry) },
}

// interpreted runs any Rego, as stock OPA does.
var interpreted = mode{prepare: newInterpreter}

type interpreter struct {
	compiler *ast.Compiler
	query    ast.Body
	store    storage.Store
	txn      storage.Transaction
}

func newInterpreter(compiler *ast.Compiler, entry string) (_ runner, err error) {
	i := &interpreter{compiler: compiler, store: inmem.New()}
	if i.query, err = compiler.QueryCompiler().Compile(ast.MustParseBody("found = data." + entry)); err != nil {
		return nil, fmt.Errorf("compiling the query of %s: %w", entry, err)
	}
	// The store stays empty, so one transaction serves every evaluation.
	if i.txn, err = i.store.NewTransaction(context.Background()); err != nil {
		return nil, fmt.Errorf("opening OPA's store: %w", err)
	}
	return i, nil
}

func (i *interpreter) Run(ctx context.Context, input *ast.Term) (found *ast.Term, err error) {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	err = topdown.NewQuery(i.query).
		WithCompiler(i.compiler).WithStore(i.store).WithTransaction(i.txn).WithInput(input).WithCancel(cancel).
		Iter(ctx, func(bindings topdown.QueryResult) error {
			found = bindings["found"]
			return nil
		})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return found, err
}
