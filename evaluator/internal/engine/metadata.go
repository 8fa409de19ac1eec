package engine

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// What a rule can need beyond one object.
const (
	NeedsFacts     = "facts"
	NeedsDocuments = "documents"
)

// Rule is a rule with what the hosts need to run it.
type Rule struct {
	result.Rule
	Package string
	// Triggers name what must be present for the rule to find anything. A rule with none always runs.
	Triggers []string
	// Operations are those that the rule judges.
	Operations []request.Operation
	// Undecodable says that the server stops at what the rule finds, before it validates anything.
	Undecodable bool
}

// RunsOn reports whether the rule judges requests of the operation.
func (r *Rule) RunsOn(operation request.Operation) bool {
	return slices.Contains(r.Operations, operation)
}

var (
	defaultOperations = []request.Operation{request.Create, request.Update, request.Existing}
	allOperations     = []request.Operation{request.Create, request.Update, request.Delete, request.Existing}
)

// Entry is a rule as the router reads it from host.rules.
type Entry struct {
	ID       string          `json:"id"`
	Category string          `json:"category"`
	Name     string          `json:"name"`
	Effect   result.Effect   `json:"effect"`
	Severity result.Severity `json:"severity"`
}

// Entry gives the rule as the router reads it.
func (r *Rule) Entry() Entry {
	category, name, _ := strings.Cut(strings.TrimPrefix(r.Package, rulePrefix), ".")
	return Entry{ID: r.ID, Category: category, Name: name, Effect: r.Effect, Severity: r.Severity}
}

type metadata struct {
	Title       string `yaml:"title"`
	Description string `yaml:"description"`
	Custom      struct {
		Effect      result.Effect       `yaml:"effect"`
		Severity    result.Severity     `yaml:"severity"`
		Needs       string              `yaml:"needs"`
		Triggers    []string            `yaml:"triggers"`
		Operations  []request.Operation `yaml:"operations"`
		Undecodable bool                `yaml:"undecodable"`
		Example     struct {
			Target string `yaml:"target"`
			Diff   string `yaml:"diff"`
			Before string `yaml:"before"`
		} `yaml:"example"`
	} `yaml:"custom"`
}

// readRule reads the METADATA above a rule's package. OPA could, but only by parsing all of every rule at start-up.
func readRule(module Module) (*Rule, error) {
	block, line := metadataBlock(module.Source)
	fail := func(format string, args ...any) (*Rule, error) {
		return nil, fmt.Errorf("%s:%d: %w", module.File, line, fmt.Errorf(format, args...))
	}
	var meta metadata
	if err := yaml.Unmarshal([]byte(block), &meta); err != nil {
		return fail("METADATA: %w", err)
	}
	custom := meta.Custom
	steps := strings.Split(strings.TrimPrefix(module.Package, rulePrefix), ".")
	if custom.Severity == "" {
		custom.Severity = defaultSeverity(custom.Effect)
	}
	if len(custom.Operations) == 0 {
		custom.Operations = defaultOperations
	}
	switch {
	case slices.ContainsFunc(custom.Operations, func(o request.Operation) bool { return !slices.Contains(allOperations, o) }):
		return fail("METADATA: custom.operations are among %v, not %v", allOperations, custom.Operations)
	case len(steps) != 2:
		return fail("a rule's package is %sCATEGORY.NAME, not %s", rulePrefix, module.Package)
	case meta.Title == "":
		return fail("a rule needs a METADATA block with a title above its package")
	case !slices.Contains([]string{"", NeedsFacts, NeedsDocuments}, custom.Needs):
		return fail("METADATA: custom.needs is %s or %s, not %q", NeedsFacts, NeedsDocuments, custom.Needs)
	}
	if err := checkGrade(custom.Effect, custom.Severity); err != nil {
		return fail("METADATA: custom.%w", err)
	}
	return &Rule{
		Package:     module.Package,
		Triggers:    custom.Triggers,
		Operations:  custom.Operations,
		Undecodable: custom.Undecodable,
		Rule: result.Rule{
			ID:          strings.ReplaceAll(strings.Join(steps, "/"), "_", "-"),
			Title:       meta.Title,
			Description: strings.TrimSpace(meta.Description),
			Effect:      custom.Effect,
			Severity:    custom.Severity,
			Needs:       custom.Needs,
			Example: result.Example{
				Target:  custom.Example.Target,
				Failing: sideOf(custom.Example.Diff, '-'),
				Mended:  sideOf(custom.Example.Diff, '+'),
				Before:  custom.Example.Before,
			},
		},
	}, nil
}

// metadataBlock gives the YAML of the first block, on the lines that it has in the file, and where it starts.
func metadataBlock(source string) (string, int) {
	header, _, _ := strings.Cut(source, "\npackage ")
	above, comments, found := strings.Cut(header, "# METADATA\n")
	if !found {
		return "", 1
	}
	start := strings.Count(above, "\n") + 1
	var block strings.Builder
	block.WriteString(strings.Repeat("\n", start))
	for line := range strings.Lines(comments + "\n") {
		content, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		block.WriteString(content)
	}
	return block.String(), start
}

func defaultSeverity(effect result.Effect) result.Severity {
	if effect == result.Hazard || effect == result.Deprecated {
		return result.Warning
	}
	return result.Error
}

func checkGrade(effect result.Effect, severity result.Severity) error {
	effects := []result.Effect{result.Rejected, result.Dropped, result.Client, result.Hazard, result.Deprecated}
	if !slices.Contains(effects, effect) {
		return fmt.Errorf("effect is one of %v, not %q", effects, effect)
	}
	if severity != result.Error && severity != result.Warning {
		return fmt.Errorf("severity is error or warning, not %q", severity)
	}
	return nil
}

// sideOf gives one side of a diff whose lines start with "- ", "+ " or two spaces.
func sideOf(diff string, mark byte) string {
	var side strings.Builder
	for line := range strings.Lines(diff) {
		if len(line) > 2 && (line[0] == mark || line[0] == ' ') {
			side.WriteString(line[2:])
		}
	}
	return side.String()
}
