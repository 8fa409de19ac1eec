package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

func init() { register(rulesCommand) }

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "list the rules, or those of a category, or explain one",
		ArgsUsage: "[RULE | CATEGORY]",
		Flags:     []cli.Flag{outputFlag("text", "json"), policyFlag()},
		Action:    showRules,
	}
}

func showRules(c *cli.Context) error {
	if c.NArg() > 1 {
		return errors.New("rules takes one rule or category")
	}
	rules, err := evaluator.Rules(c.StringSlice("policy")...)
	if err != nil {
		return err
	}
	name := c.Args().First()
	if name != "" {
		ids, category := ruleIDs(rules), strings.TrimRight(name, "/*")+"/"
		rules = slices.DeleteFunc(slices.Clone(rules), func(r result.Rule) bool { return r.ID != name && !strings.HasPrefix(r.ID, category) })
		if len(rules) == 0 {
			return fmt.Errorf("unknown rule %q%s", name, cmp.Or(nearmiss.Hint(name, ids), "; crdpolicy rules lists them"))
		}
	}

	switch {
	case c.String("output") == "json":
		return writeJSON(c, struct {
			SchemaVersion int           `json:"schemaVersion"`
			Rules         []result.Rule `json:"rules"`
		}{result.SchemaVersion, rules})
	case rules[0].ID == name:
		return explainRule(c.App.Writer, &rules[0])
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "RULE\tEFFECT\tSEVERITY\tTITLE")
	for i := range rules {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rules[i].ID, rules[i].Effect, rules[i].Severity, rules[i].Title)
	}
	return table.Flush()
}

func explainRule(w io.Writer, rule *result.Rule) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n\n%s\n\nEffect: %s. Default severity: %s.\n",
		rule.ID, rule.Title, strings.TrimSpace(rule.Description), rule.Effect, rule.Severity)
	if rule.Needs != "" {
		out.WriteString("It needs more than the object itself, so it is silent in Gatekeeper, conftest and stock OPA.\n")
	}
	for _, part := range [][2]string{
		{"Before the change", rule.Example.Before},
		{"Fails on " + rule.Example.Target, rule.Example.Failing},
		{"Mended", rule.Example.Mended},
	} {
		if text := strings.TrimRight(part[1], "\n"); text != "" {
			fmt.Fprintf(&out, "\n%s:\n\n    %s\n", part[0], strings.ReplaceAll(text, "\n", "\n    "))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func ruleIDs(rules []result.Rule) []string {
	ids := make([]string, len(rules))
	for i := range rules {
		ids[i] = rules[i].ID
	}
	return ids
}
