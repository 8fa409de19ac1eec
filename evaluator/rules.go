package evaluator

import (
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Rules describes the built-in rules and those in the folders of policies, in the order of their ids.
func Rules(policies ...string) ([]result.Rule, error) {
	e, err := engine.New(engine.Options{Policies: policies})
	if err != nil {
		return nil, err
	}
	rules := make([]result.Rule, len(e.Catalog.Rules))
	for i, rule := range e.Catalog.Rules {
		rules[i] = rule.Rule
	}
	return rules, nil
}
