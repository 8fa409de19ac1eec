package schema

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/google/cel-go/cel"
	celchecker "github.com/google/cel-go/checker"
	"github.com/google/cel-go/common"
	celast "github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/library"
)

// estimate prices an expression as a dialect does.
type estimate struct {
	node       *ruleNode
	expression *expression
	// repeated says that the cost counts once for each value that the node can have, as a rule's does.
	repeated bool
	dialect  costDialect
}

// sizeFactor is a string, list or map whose size drives a cost.
type sizeFactor struct {
	Path path `json:"path"`
	// Keyword would limit the size, and Limit is its present value, if any.
	Keyword string `json:"keyword"`
	Limit   *int64 `json:"limit,omitempty"`
	// Ignored says that the dialect takes no notice of the keyword in this place.
	Ignored bool `json:"ignored,omitempty"`
}

func (e estimate) total() uint64 {
	return product(e.once(&sizer{estimate: e}), e.repetitions())
}

// once gives the worst cost of one evaluation.
func (e estimate) once(sizes *sizer) uint64 {
	calls := &callEstimator{library.CostEstimator{SizeEstimator: sizes}, e.dialect}
	return must(e.expression.env.EstimateCost(e.dialect.restate(e.expression), calls)).Max
}

// repetitions gives the most values that the node can have in one resource.
func (e estimate) repetitions() uint64 {
	count := uint64(1)
	for _, around := range e.collections() {
		_, limit := sizeLimit(around.schema)
		if limit == nil {
			return unsigned(celconfig.MaxRequestSizeBytes / (e.node.declared().MinSerializedSize + 1))
		}
		count = product(count, unsigned(*limit))
	}
	return count
}

// collections gives the lists and maps around the node that multiply the cost.
func (e estimate) collections() []*ruleNode {
	var around []*ruleNode
	for n := e.node.parent; n != nil && e.repeated; n = n.parent {
		if s := n.schema; s.Type == "array" || s.Type == "object" && s.AdditionalProperties != nil {
			around = append(around, n)
		}
	}
	return around
}

// factors finds the sizes to blame: those without a limit, or else the limited ones. A size is to blame
// if it matters while all others are as small as can be, or while all are as they are.
func (e estimate) factors(root path) []sizeFactor {
	type weighed struct {
		sizeFactor
		weight uint64
	}
	var candidates []weighed
	for _, around := range e.collections() {
		keyword, limit := sizeLimit(around.schema)
		weight := e.repetitions()
		if limit != nil {
			weight = unsigned(*limit)
		}
		candidates = append(candidates, weighed{sizeFactor{Path: around.path(root), Keyword: keyword, Limit: limit}, weight})
	}

	consulted := &sizer{estimate: e, consulted: map[string]sizeFactor{}}
	actual := e.once(consulted)
	least := max(e.once(&sizer{estimate: e, shrink: func(string) bool { return true }}), 1)
	if least > ruleCostLimit {
		return []sizeFactor{} // no limit in the schema would help
	}
	for _, key := range sortedKeys(consulted.consulted) {
		alone := e.once(&sizer{estimate: e, shrink: func(other string) bool { return other != key }})
		without := max(e.once(&sizer{estimate: e, shrink: func(other string) bool { return other == key }}), 1)
		factor := consulted.consulted[key]
		factor.Path = e.node.path(root).to(factor.Path...)
		candidates = append(candidates, weighed{factor, max(alone/least, actual/without)})
	}

	candidates = slices.DeleteFunc(candidates, func(c weighed) bool { return c.weight < 2 })
	if unlimited := func(c weighed) bool { return c.Limit == nil || c.Ignored }; slices.ContainsFunc(candidates, unlimited) {
		candidates = slices.DeleteFunc(candidates, func(c weighed) bool { return !unlimited(c) })
	}
	slices.SortStableFunc(candidates, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	factors := make([]sizeFactor, len(candidates))
	for i, c := range candidates {
		factors[i] = c.sizeFactor
	}
	return factors
}

func product(a, b uint64) uint64 {
	if overflow, low := bits.Mul64(a, b); overflow == 0 {
		return low
	}
	return math.MaxUint64
}

func unsigned(n int64) uint64 {
	if n < 0 {
		return 0
	}
	return uint64(n)
}

// callEstimator takes back what the library has learnt about functions since the dialect.
type callEstimator struct {
	library.CostEstimator
	dialect costDialect
}

// These functions stand in where a size must stay unknown: for the empty list that a loop begins with, and for dyn.
const (
	unsizedList = "@list"
	unsizedDyn  = "@dyn"
)

// EstimateCallCost gives nil where CEL's own estimate applies.
func (c *callEstimator) EstimateCallCost(function, overload string, target *celchecker.AstNode, args []celchecker.AstNode) *celchecker.CallEstimate {
	switch {
	case function == unsizedList:
		return &celchecker.CallEstimate{CostEstimate: celchecker.FixedCostEstimate(common.ListCreateBaseCost)}
	case function == operators.Equals && !c.dialect.equality,
		(function == "quantity" || function == "isQuantity") && !c.dialect.quantities:
		return nil
	case (overload == overloads.StringToBytes || overload == overloads.BytesToString) && !c.dialect.callResults:
		size := cmp.Or(args[0].ComputedSize(), new(celchecker.UnknownSizeEstimate()))
		return &celchecker.CallEstimate{CostEstimate: size.MultiplyByCostFactor(common.StringTraversalCostFactor)}
	}
	call := c.CostEstimator.EstimateCallCost(function, overload, target, args)
	if call != nil && (!c.dialect.callResults || function == "url" && !c.dialect.equality) {
		call.ResultSize = nil
	}
	return call
}

// restate gives an expression that costs today what this one cost in the dialect. It is not for evaluation.
func (d costDialect) restate(e *expression) *cel.Ast {
	checked := e.checked
	if d.presenceTests && d.loopResults && (d.wrappedSizes || !slices.Contains(e.features, overloads.TypeConvertDyn)) {
		return checked
	}
	restated := cel.CheckedExprToAst(must(cel.AstToCheckedExpr(checked)))
	tree, factory := restated.NativeRep(), celast.NewExprFactory()
	celast.PostOrderVisit(tree.Expr(), celast.NewExprVisitor(func(e celast.Expr) {
		switch {
		case !d.presenceTests && e.Kind() == celast.SelectKind && e.AsSelect().IsTestOnly():
			e.SetKindCase(factory.NewLiteral(e.ID(), types.True))
		case !d.wrappedSizes && e.Kind() == celast.CallKind && e.AsCall().FunctionName() == overloads.TypeConvertDyn:
			e.SetKindCase(factory.NewCall(e.ID(), unsizedDyn, e.AsCall().Args()...))
		case !d.loopResults && e.Kind() == celast.ComprehensionKind && e.AsComprehension().AccuInit().Kind() == celast.ListKind:
			start := e.AsComprehension().AccuInit()
			start.SetKindCase(factory.NewCall(start.ID(), unsizedList))
			tree.SetReference(start.ID(), celast.NewFunctionReference(unsizedList))
		}
	}))
	return restated
}
