package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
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

// metadata reads the values of a block, and keeps the first that has the wrong type.
type metadata struct {
	block *manifest.Document
	wrong []string
}

func valueOf[T ast.Value](m *metadata, keys ...string) T {
	value := manifest.ValueAt(m.block.Object, keys...)
	typed, fits := value.(T)
	if !fits && value != nil && value != (ast.Null{}) && m.wrong == nil {
		m.wrong = keys
	}
	return typed
}

func (m *metadata) text(keys ...string) string {
	// A release such as 1.34 needs no quotes.
	if number, isNumber := manifest.ValueAt(m.block.Object, keys...).(ast.Number); isNumber {
		return string(number)
	}
	return string(valueOf[ast.String](m, keys...))
}

func textsOf[T ~string](m *metadata, keys ...string) (texts []T) {
	if list := valueOf[*ast.Array](m, keys...); list != nil {
		list.Foreach(func(item *ast.Term) { texts = append(texts, T(text(item))) })
	}
	return texts
}

// readRule reads the METADATA above a rule's package. OPA could, but only by parsing all of every rule at start-up.
func readRule(module Module) (*Rule, error) {
	block, line := metadataBlock(module.Source)
	fail := func(format string, args ...any) (*Rule, error) {
		return nil, fmt.Errorf("%s:%d: %w", module.File, line, fmt.Errorf(format, args...))
	}
	meta := &metadata{block: &manifest.Document{}}
	for _, meta.block = range manifest.Parse(module.File, 1, block) {
		if problems := meta.block.Problems; len(problems) > 0 {
			return fail("METADATA: line %d: %s", problems[0].At.Line, problems[0].Detail)
		}
	}
	steps := strings.Split(strings.TrimPrefix(module.Package, rulePrefix), ".")
	example, effect := meta.text("custom", "example", "diff"), result.Effect(meta.text("custom", "effect"))
	rule := &Rule{
		Package:     module.Package,
		Triggers:    textsOf[string](meta, "custom", "triggers"),
		Operations:  textsOf[request.Operation](meta, "custom", "operations"),
		Undecodable: bool(valueOf[ast.Boolean](meta, "custom", "undecodable")),
		Rule: result.Rule{
			ID:          strings.ReplaceAll(strings.Join(steps, "/"), "_", "-"),
			Title:       meta.text("title"),
			Description: strings.TrimSpace(meta.text("description")),
			Effect:      effect,
			Severity:    cmp.Or(result.Severity(meta.text("custom", "severity")), defaultSeverity(effect)),
			Needs:       meta.text("custom", "needs"),
			Example: result.Example{
				Target:  meta.text("custom", "example", "target"),
				Failing: sideOf(example, '-'),
				Mended:  sideOf(example, '+'),
				Before:  meta.text("custom", "example", "before"),
			},
		},
	}
	if len(rule.Operations) == 0 {
		rule.Operations = defaultOperations
	}
	switch {
	case meta.wrong != nil:
		return fail("METADATA: %s has the wrong type", strings.Join(meta.wrong, "."))
	case slices.ContainsFunc(rule.Operations, func(o request.Operation) bool { return !slices.Contains(allOperations, o) }):
		return fail("METADATA: custom.operations are among %v, not %v", allOperations, rule.Operations)
	case len(steps) != 2:
		return fail("a rule's package is %sCATEGORY.NAME, not %s", rulePrefix, module.Package)
	case rule.Title == "":
		return fail("a rule needs a METADATA block with a title above its package")
	case !slices.Contains([]string{"", NeedsFacts, NeedsDocuments}, rule.Needs):
		return fail("METADATA: custom.needs is %s or %s, not %q", NeedsFacts, NeedsDocuments, rule.Needs)
	}
	if err := checkGrade(rule.Effect, rule.Severity); err != nil {
		return fail("METADATA: custom.%w", err)
	}
	return rule, nil
}

// metadataBlock gives the YAML of the first block, on the lines that it has in the file, and where it starts.
func metadataBlock(source string) ([]byte, int) {
	header, _, _ := strings.Cut(source, "\npackage ")
	above, comments, found := strings.Cut(header, "# METADATA\n")
	if !found {
		return nil, 1
	}
	start := strings.Count(above, "\n") + 1
	block := append(make([]byte, 0, len(header)), strings.Repeat("\n", start)...)
	for line := range strings.Lines(comments) {
		content, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		block = append(block, content...)
	}
	return block, start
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
	side.Grow(len(diff))
	for line := range strings.Lines(diff) {
		if len(line) > 2 && (line[0] == mark || line[0] == ' ') {
			side.WriteString(line[2:])
		}
	}
	return side.String()
}
