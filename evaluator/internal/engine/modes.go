package engine

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/plan"
)

// runner asks the router for the violations in an input.
type runner func(ctx context.Context, input *ast.Term) (*ast.Term, error)

// mode is a way to run compiled rules.
type mode struct {
	skips   []ast.StageID
	prepare func(*ast.Compiler) (runner, error)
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
	prepare: func(compiler *ast.Compiler) (runner, error) {
		p, err := plan.New(compiler, entryPoint)
		if err != nil {
			return nil, err
		}
		return p.Run, nil
	},
}

// interpreted runs any Rego, as stock OPA does.
var interpreted = mode{prepare: interpreter}

func interpreter(compiler *ast.Compiler) (runner, error) {
	query, err := compiler.QueryCompiler().Compile(ast.MustParseBody("found = data." + entryPoint))
	if err != nil {
		return nil, fmt.Errorf("compiling the router's query: %w", err)
	}
	// The store stays empty, so one transaction serves every evaluation.
	store := inmem.New()
	txn, err := store.NewTransaction(context.Background())
	if err != nil {
		return nil, fmt.Errorf("opening OPA's store: %w", err)
	}
	return func(ctx context.Context, input *ast.Term) (found *ast.Term, err error) {
		cancel := topdown.NewCancel()
		defer context.AfterFunc(ctx, cancel.Cancel)()

		err = topdown.NewQuery(query).
			WithCompiler(compiler).WithStore(store).WithTransaction(txn).WithInput(input).WithCancel(cancel).
			Iter(ctx, func(bindings topdown.QueryResult) error {
				found = bindings["found"]
				return nil
			})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return found, err
	}, nil
}
