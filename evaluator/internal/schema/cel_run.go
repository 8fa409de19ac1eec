package schema

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// timeLimit ends rules whose cost understates their work. A server gives up on a write after about as long.
const timeLimit = 30 * time.Second

// The causes of a ruleFailure.
const (
	causeFalse  = "false"
	causeError  = "error"
	causeCost   = "cost"   // of one evaluation
	causeBudget = "budget" // of all evaluations for the object
	causeTime   = "time"
)

// ruleFailure is a validation rule that a value does not pass.
type ruleFailure struct {
	Path  path   `json:"path"`
	Cause string `json:"cause"`
	Rule  string `json:"rule"`
	// Message is the CRD's own, if it has one.
	Message string `json:"message,omitempty"`
	// Detail is the error that ended the evaluation.
	Detail string `json:"detail,omitempty"`
	// Limit is the cost that was exceeded.
	Limit int `json:"limit,omitempty"`
}

// history says what oldSelf is.
type history bool

const (
	withoutOldSelf       history = false
	withUnchangedOldSelf history = true
)

// ruleRun evaluates the rules for one value and all below it. The library's validator cannot be used:
// it compiles for itself in one fixed dialect, and does not say which rule failed.
type ruleRun struct {
	dialect  celDialect
	spent    uint64
	stopped  bool
	failures []ruleFailure
}

func runRules(ctx context.Context, n *ruleNode, value any, at path, d celDialect, old history) []ruleFailure {
	if n == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	run := &ruleRun{dialect: d}
	run.visit(ctx, n, value, at, old)
	return run.failures
}

func (r *ruleRun) visit(ctx context.Context, n *ruleNode, value any, at path, old history) {
	// The server runs no rule at or below a node without a type.
	if n == nil || value == nil || r.stopped || !typed(n.schema) {
		return
	}
	if len(n.schema.XValidations) > 0 {
		s := n.schema
		if n.resource {
			s = model.WithTypeAndObjectMeta(s)
		}
		self := schemacel.UnstructuredToVal(value, s)
		for i := 0; i < len(n.schema.XValidations) && !r.stopped; i++ {
			r.apply(ctx, n, n.rule(i, r.dialect), subject{value, self, at, old})
		}
	}

	switch value := value.(type) {
	case []any:
		for i, item := range value {
			r.visit(ctx, n.items, item, append(at, i), old && history(isMapList(n.schema)))
		}
	case map[string]any:
		for _, key := range sortedKeys(value) {
			r.visit(ctx, n.below(key), value[key], append(at, key), old)
		}
	}
}

// subject is a value that rules are applied to.
type subject struct {
	value any
	self  ref.Val
	at    path
	old   history
}

func (r *ruleRun) apply(ctx context.Context, n *ruleNode, rule *compiledRule, s subject) {
	if !rule.condition.compiles() {
		return // a fact about the CRD
	}
	variables := map[string]any{schemacel.ScopedVarName: s.self}
	switch {
	case s.old == withUnchangedOldSelf && rule.optionalOldSelf:
		variables[schemacel.OldScopedVarName] = types.OptionalOf(s.self)
	case s.old == withUnchangedOldSelf:
		variables[schemacel.OldScopedVarName] = s.self
	case rule.optionalOldSelf && r.dialect.runsWithoutOldSelf:
		variables[schemacel.OldScopedVarName] = types.OptionalNone
	case rule.condition.usesOldSelf:
		return
	}

	verdict, failure := r.evaluate(ctx, rule.condition, variables)
	if verdict == types.True {
		return
	}
	failure.Path, failure.Rule, failure.Message = s.at.to(), strings.TrimSpace(rule.Rule), strings.TrimSpace(rule.Message)
	if failure.Cause == "" {
		failure.Cause = causeFalse
		if message := r.computedMessage(ctx, rule, variables); message != "" {
			failure.Message = message
		}
		if rule.FieldPath != "" && r.dialect.fieldPaths {
			failure.Path = failure.Path.to(fieldSteps(n, rule.FieldPath, s.value)...)
		}
	}
	r.failures = append(r.failures, failure)
}

// evaluate gives the value of an expression, or else the cause of its having none.
func (r *ruleRun) evaluate(ctx context.Context, e *expression, variables map[string]any) (ref.Val, ruleFailure) {
	result, details, err := must(e.program()).ContextEval(ctx, variables)
	if cost := details.ActualCost(); cost != nil {
		r.spent += min(*cost, celconfig.RuntimeCELCostBudget)
	}

	cancelled, isCancelled := errors.AsType[interpreter.EvalCancelledError](err)
	switch {
	case isCancelled && cancelled.Cause == interpreter.CostLimitExceeded:
		r.stopped = true
		return nil, ruleFailure{Cause: causeCost, Limit: celconfig.PerCallLimit}
	case r.spent > celconfig.RuntimeCELCostBudget:
		r.stopped = true
		return nil, ruleFailure{Cause: causeBudget, Limit: celconfig.RuntimeCELCostBudget}
	case ctx.Err() != nil:
		r.stopped = true
		return nil, ruleFailure{Cause: causeTime}
	case err != nil:
		return nil, ruleFailure{Cause: causeError, Detail: err.Error()}
	default:
		return result, ruleFailure{}
	}
}

// computedMessage gives the result of the messageExpression, or "" where the server would fall back on the message.
func (r *ruleRun) computedMessage(ctx context.Context, rule *compiledRule, variables map[string]any) string {
	if !r.dialect.messageExpressions || !rule.message.compiles() {
		return ""
	}
	result, _ := r.evaluate(ctx, rule.message, variables)
	text, _ := result.(types.String)
	message := strings.TrimSpace(string(text))
	if len(message) > celconfig.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(message, "\n") {
		return ""
	}
	return message
}

// fieldSteps follows a rule's fieldPath as far as the value has it.
func fieldSteps(n *ruleNode, fieldPath string, value any) path {
	if _, _, err := schemacel.ValidFieldPath(fieldPath, n.schema); err != nil {
		return nil
	}
	dotted := strings.NewReplacer("['", ".", "']", "").Replace(fieldPath)
	return resolve(value, strings.TrimPrefix(dotted, "."))
}
