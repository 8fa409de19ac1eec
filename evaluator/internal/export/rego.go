package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
)

// forGatekeeper gives a module's text without its comment lines, which are a third of a template's room.
// It refuses what Gatekeeper would refuse, and what Gatekeeper would take and then never match.
func forGatekeeper(module engine.Module) (string, error) {
	parsed, err := ast.ParseModuleWithOpts(module.File, module.Source, ast.ParserOptions{RegoVersion: ast.RegoV1})
	if err != nil {
		return "", err
	}
	if err := checkReferences(parsed); err != nil {
		return "", err
	}
	lines := strings.SplitAfter(module.Source, "\n")
	for _, comment := range parsed.Comments {
		if line := &lines[comment.Location.Row-1]; strings.HasPrefix(strings.TrimSpace(*line), "#") {
			*line = ""
		}
	}
	for _, imported := range parsed.Imports {
		// A template names its version of Rego instead, and Gatekeeper refuses this import.
		if imported.Path.Value.Compare(ast.RegoV1CompatibleRef) == 0 {
			lines[imported.Location.Row-1] = ""
		}
	}
	return strings.Join(lines, ""), nil
}

// checkReferences holds that data is reached only through imports. Gatekeeper renames data.lib in those,
// but misses it in many other places, and a rule that then matches nothing admits everything.
func checkReferences(module *ast.Module) (err error) {
	for _, imported := range module.Imports {
		if strings.HasPrefix(imported.Path.String(), "input") {
			return fmt.Errorf("%s: Gatekeeper refuses imports of input; import data.lib.crdpolicy.host", imported.Location)
		}
	}
	for _, rule := range module.Rules {
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			if ref, isRef := term.Value.(ast.Ref); err == nil && isRef && ref[0].Equal(ast.DefaultRootDocument) {
				err = fmt.Errorf("%s: in Gatekeeper %s can silently match nothing; import the package, and use its name", term.Location, ref)
			}
			return false
		})
	}
	return err
}

// bundleEntry is a rule as Gatekeeper's host reads it.
type bundleEntry struct {
	engine.Entry
	// EveryKind says that the rule runs here even for a kind that another template names.
	EveryKind bool `json:"everyKind,omitempty"`
}

// bundleModule writes the data of one template as the package that Gatekeeper's host imports.
func bundleModule(parts map[string]json.RawMessage, rules []*engine.Rule, kindsElsewhere []string) (string, error) {
	var w literalWriter
	w.WriteString("package lib.crdpolicy.bundle\n\n")
	// OPA infers the type of a literal, and refuses to compile a rule that asks it for a key which this target lacks.
	w.WriteString("target := object.get({\"untyped\": _target}, \"untyped\", null)\n\nrules := [\n")
	for _, rule := range rules {
		w.line("\t", bundleEntry{rule.Entry(), judgesOnlyAPIs(rule)}, ",\n")
	}
	w.line("]\n\nkinds_elsewhere := ", append([]string{}, kindsElsewhere...), "\n\n_target := {\n")
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		var entries map[string]json.RawMessage
		if json.Unmarshal(parts[name], &entries) != nil || len(entries) == 0 {
			w.line(fmt.Sprintf("\t%q: ", name), parts[name], ",\n")
			continue
		}
		w.line("\t", name, ": {\n")
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			w.line("\t\t", key, ": ")
			w.line("", entries[key], ",\n")
		}
		w.WriteString("\t},\n")
	}
	w.WriteString("}\n")
	return w.String(), w.err
}

// literalWriter writes values as JSON, which is Rego too, so that no text of a target can become code.
type literalWriter struct {
	bytes.Buffer
	err error
}

func (w *literalWriter) line(before string, value any, after string) {
	text, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	w.WriteString(before + string(text) + after)
}
