package main

import (
	"fmt"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

const generated = "<!-- Generated from the rules' METADATA by `go generate ./cmd/docgen`. Do not edit. -->\n\n"

const introduction = `# Rules

` + "`crdpolicy rules RULE`" + ` shows the same text in a terminal. The effect and the severity are the rule's defaults: a single finding
may differ, and [the settings](configuration.md) can change a severity. Tests run every example.

| Rule | Effect | Severity | Finds |
| --- | --- | --- | --- |
`

// reference gives the index of the rules and a page for each category, by their paths in docs/.
func reference() (map[string]string, error) {
	rules, err := evaluator.Rules()
	if err != nil {
		return nil, err
	}
	pages := map[string]string{"rules.md": generated + introduction}
	for i := range rules {
		rule := &rules[i]
		category, _, _ := strings.Cut(rule.ID, "/")
		page := "rules/" + category + ".md"
		if pages[page] == "" {
			pages[page] = fmt.Sprintf("%s# Rules: %s\n\n[All rules](../rules.md)\n", generated, category)
		}
		pages[page] += section(rule)
		pages["rules.md"] += fmt.Sprintf("| [%s](%s#%s) | %s | %s | %s |\n",
			rule.ID, page, strings.ReplaceAll(rule.ID, "/", ""), rule.Effect, rule.Severity, strings.ReplaceAll(rule.Title, "|", `\|`))
	}
	return pages, nil
}

func section(rule *result.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n\n**%s.** Effect `%s`, %s by default.", rule.ID, strings.TrimSuffix(rule.Title, "."), rule.Effect, rule.Severity)
	if rule.Needs != "" {
		out.WriteString(" Silent in Gatekeeper, conftest and stock OPA, since it needs more than the object itself.")
	}
	fmt.Fprintf(&out, "\n\n%s\n", strings.TrimSpace(rule.Description))
	for _, part := range [][2]string{
		{"Before the change", rule.Example.Before},
		{"Fails on `" + rule.Example.Target + "`", rule.Example.Failing},
		{"Mended", rule.Example.Mended},
	} {
		if text := strings.TrimRight(part[1], "\n"); text != "" {
			fmt.Fprintf(&out, "\n%s:\n\n```yaml\n%s\n```\n", part[0], text)
		}
	}
	return out.String()
}
