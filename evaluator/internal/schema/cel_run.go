package schema

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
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
	// Transition says that the rule compared the value with the stored one.
	Transition bool `json:"transition,omitempty"`
	// Values holds the stored value and the new one, unless they are structures or might be secrets.
	Values []any `json:"values,omitempty"`
}

// ruleRun evaluates the rules for one value and all below it. The library's validator cannot be used:
// it compiles for itself in one fixed dialect, and does not say which rule failed.
type ruleRun struct {
	dialect  celDialect
	spent    uint64
	stopped  bool
	failures []ruleFailure
}

func runRules(ctx context.Context, n *ruleNode, value any, at path, d celDialect, past history) []ruleFailure {
	if n == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	run := &ruleRun{dialect: d}
	run.visit(ctx, n, value, at, past)
	return run.failures
}

func (r *ruleRun) visit(ctx context.Context, n *ruleNode, value any, at path, past history) {
	// The server runs no rule at or below a node without a type.
	if n == nil || value == nil || r.stopped || !typed(n.schema) {
		return
	}
	if len(n.schema.XValidations) > 0 {
		s := n.schema
		if n.resource {
			s = model.WithTypeAndObjectMeta(s)
		}
		target := subject{history: past, value: value, self: schemacel.UnstructuredToVal(value, s), at: at}
		if past.old != nil {
			target.oldSelf = schemacel.UnstructuredToVal(past.old, s)
		}
		for i := 0; i < len(n.schema.XValidations) && !r.stopped; i++ {
			r.apply(ctx, n, n.rule(i, r.dialect), target)
		}
	}

	switch value := value.(type) {
	case []any:
		if n.items == nil {
			return
		}
		pastOf := past.items(n.schema)
		for i, item := range value {
			r.visit(ctx, n.items, item, append(at, i), pastOf(i, item))
		}
	case map[string]any:
		for _, key := range sortedKeys(value) {
			if below := n.below(key); below != nil {
				r.visit(ctx, below, value[key], append(at, key), past.key(key))
			}
		}
	}
}

// subject is a value that rules are applied to.
type subject struct {
	history
	value         any
	self, oldSelf ref.Val
	at            path
}

func (r *ruleRun) apply(ctx context.Context, n *ruleNode, rule *compiledRule, s subject) {
	if !rule.condition.compiles() {
		return // a fact about the CRD
	}
	variables := map[string]any{schemacel.ScopedVarName: s.self}
	switch {
	case s.uncertain && rule.condition.usesOldSelf:
		return
	case s.old != nil && rule.optionalOldSelf:
		variables[schemacel.OldScopedVarName] = types.OptionalOf(s.oldSelf)
	case s.old != nil:
		variables[schemacel.OldScopedVarName] = s.oldSelf
	case rule.optionalOldSelf && r.dialect.runsWithoutOldSelf:
		variables[schemacel.OldScopedVarName] = types.OptionalNone
	case rule.condition.usesOldSelf:
		return
	}

	verdict, failure := r.evaluate(ctx, rule.condition, variables)
	if verdict == types.True || failure.Cause == "" && !rule.condition.usesOldSelf && s.ratchet.forgivesRule() {
		return
	}
	if s.old != nil && rule.condition.usesOldSelf {
		failure.Transition = true
		if showable(n.schema) {
			failure.Values = []any{s.old, s.value}
		}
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

// showable says whether a node's values are short, and cannot be secrets.
func showable(s *structural.Structural) bool {
	listed := s.ValueValidation != nil && len(s.ValueValidation.Enum) > 0
	return s.Type == "integer" || s.Type == "number" || s.Type == "boolean" || s.Type == "string" && listed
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
