package schema

import (
	"cmp"
	"slices"
)

// The server's limits on estimated costs. Their package is too heavy to link for two numbers, so a test holds them equal.
const (
	ruleCostLimit   = 10_000_000
	schemaCostLimit = 100_000_000
)

// ruleFeatures lists what an expression uses; see featuresOf.
type ruleFeatures struct {
	Path path     `json:"path"`
	Uses []string `json:"uses"`
}

// compileError is an expression that does not compile on any release.
type compileError struct {
	Path path `json:"path"`
	*problem
}

// oldSelfUse is a rule that uses oldSelf within List, whose items have no old values,
// or that sets optionalOldSelf and does not use it.
type oldSelfUse struct {
	Path path `json:"path"`
	List path `json:"list,omitempty"`
}

// excessCost is an expression that is estimated above the limit.
type excessCost struct {
	Path  path   `json:"path"`
	Cost  uint64 `json:"cost"`
	Limit uint64 `json:"limit"`
	// Sizes are the strings, lists and maps that the cost grows with, the most telling first.
	Sizes []sizeFactor `json:"sizes"`
}

// excessTotal is a schema whose expressions are together estimated above the limit. Path and Sizes are the dearest one's.
type excessTotal struct {
	excessCost
	Expressions int `json:"expressions"`
}

// rulesExam compiles and prices each rule, as the server does when a CRD is created.
type rulesExam struct {
	dialect celDialect
	root    path
	facts   *ownFacts
	priced  []pricedExpression
}

type pricedExpression struct {
	estimate
	at   path
	cost uint64
}

func examineRules(rules *ruleNode, d celDialect, root path, facts *ownFacts) {
	exam := &rulesExam{dialect: d, root: root, facts: facts}
	rules.each(exam.visit)
	exam.settleCosts()
}

func (e *rulesExam) visit(n *ruleNode) {
	if len(n.schema.XValidations) == 0 {
		return
	}
	at := n.path(e.root).to(validationsKeyword)
	if n.declared() == nil {
		e.facts.Errors = append(e.facts.Errors, compileError{at, &problem{Cause: "untyped"}})
		return
	}
	for i := range n.schema.XValidations {
		e.examine(n, i, at.to(i))
	}
}

func (e *rulesExam) examine(n *ruleNode, index int, at path) {
	rule := n.rule(index, e.dialect)
	if rule.condition == nil {
		return
	}
	if !rule.condition.compiles() {
		// If it would compile with optionalOldSelf, the cause is that the target drops that.
		if kept := n.rule(index, celDialect{optionalOldSelf: true}).condition; kept.compiles() {
			e.facts.Features = append(e.facts.Features, ruleFeatures{at.to("rule"), []string{featureOptionalOldSelf}})
			return
		}
	}
	if !e.record(estimate{node: n, expression: rule.condition, repeated: true}, at.to("rule")) {
		return
	}
	if rule.message != nil && e.dialect.messageExpressions {
		e.record(estimate{node: n, expression: rule.message}, at.to("messageExpression"))
	}

	switch list := n.uncorrelatedList(); {
	case rule.condition.usesOldSelf && list != nil:
		e.facts.OldSelf = append(e.facts.OldSelf, oldSelfUse{at.to("rule"), list.path(e.root)})
	case !rule.condition.usesOldSelf && rule.OptionalOldSelf != nil && e.dialect.optionalOldSelf:
		e.facts.OldSelf = append(e.facts.OldSelf, oldSelfUse{Path: at.to("optionalOldSelf")})
	}
}

// record notes an expression's problem, or its features and cost. It says whether the expression compiles.
func (e *rulesExam) record(subject estimate, at path) bool {
	compiled := subject.expression
	if !compiled.compiles() {
		e.facts.Errors = append(e.facts.Errors, compileError{at, compiled.problem})
		return false
	}
	if len(compiled.features) > 0 {
		e.facts.Features = append(e.facts.Features, ruleFeatures{at, compiled.features})
	}
	subject.dialect = e.dialect.costs
	e.priced = append(e.priced, pricedExpression{subject, at, subject.total()})
	return true
}

// settleCosts holds the costs against the limits. An expression above its own limit is left out of the sum,
// so that one cause gives one fact.
func (e *rulesExam) settleCosts() {
	var total uint64
	var within []pricedExpression
	for _, p := range e.priced {
		if p.cost > ruleCostLimit {
			e.facts.Costs = append(e.facts.Costs, excessCost{p.at, p.cost, ruleCostLimit, p.factors(e.root)})
			continue
		}
		total, within = total+p.cost, append(within, p)
	}
	if total > schemaCostLimit {
		dearest := slices.MaxFunc(within, func(a, b pricedExpression) int { return cmp.Compare(a.cost, b.cost) })
		excess := excessCost{dearest.at, total, schemaCostLimit, dearest.factors(e.root)}
		e.facts.TotalCost = append(e.facts.TotalCost, excessTotal{excess, len(within)})
	}
}
