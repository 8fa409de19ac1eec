package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// selectorsOf gives the ways to name a rule, the narrowest first.
func selectorsOf(rule string) [3]string {
	category, _, _ := strings.Cut(rule, "/")
	return [3]string{rule, category + "/*", "*"}
}

// Selects reports whether a selector, which is an id, "category/*" or "*", names the rule.
func Selects(selector, rule string) bool {
	selectors := selectorsOf(rule)
	return slices.Contains(selectors[:], selector)
}

// CheckSelector refuses a selector that names none of the rules.
func CheckSelector(selector string, rules []string) error {
	known := slices.Clone(rules)
	for _, rule := range rules {
		if Selects(selector, rule) {
			return nil
		}
		known = append(known, selectorsOf(rule)[1])
	}
	return fmt.Errorf("unknown rule %q%s", selector, cmp.Or(nearmiss.Hint(selector, known), "; crdpolicy rules lists them"))
}

// CheckRules refuses the settings if they name a rule that is not among those of the run.
func (c *Config) CheckRules(rules []string) error {
	var problems []error
	check := func(key, selector string, known []string) {
		if err := CheckSelector(selector, known); err != nil {
			problems = append(problems, c.At(key, err))
		}
	}
	for _, selector := range slices.Sorted(maps.Keys(c.Rules)) {
		check("rules."+selector, selector, rules)
	}
	for i := range c.Exceptions {
		if selector := c.Exceptions[i].Rule; selector != "" {
			check(item("exceptions", i)+".rule", selector, append(slices.Clip(rules), Unchecked))
		}
	}
	return errors.Join(problems...)
}
