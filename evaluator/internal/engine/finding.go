package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Finding is what a rule said of a document.
type Finding struct {
	Rule         *Rule
	Effect       result.Effect
	Severity     result.Severity
	Message, Fix string
	Since, Until string
	Path         manifest.Path
	PathText     string
	// Mend names the edit by which `fix` can mend it.
	Mend string
	// Subject names the construct in a word or two, where the path does not.
	Subject string
	// Silent says of a dropped field that the validation of kubectl and Helm lets it through.
	Silent bool
	// Ignored says that the object's annotation names the rule.
	Ignored bool
	// At is where it is in the user's text.
	At manifest.Position
}

// Violation gives the finding as the user sees it.
func (f *Finding) Violation(bundle string, document *manifest.Document) result.Violation {
	return result.Violation{
		Bundle: bundle, Rule: f.Rule.ID, Effect: f.Effect, Severity: f.Severity,
		Message: document.Redact(f.Message), Fix: document.Redact(f.Fix), Since: f.Since, Until: f.Until,
		File: document.File, Line: f.At.Line, Column: f.At.Column,
		Excerpt: document.Redact(f.At.Text), Path: document.Redact(f.PathText),
		Object: document.Identity(), Origin: document.Origin,
	}
}

// appendFindings reads the router's answer.
func (c *Catalog) appendFindings(findings []Finding, answer *ast.Term, document *manifest.Document) ([]Finding, error) {
	if answer == nil {
		return nil, errors.New("the router gave no answer")
	}
	violations, _ := answer.Value.(ast.Set)
	for _, violation := range violations.Slice() {
		get := func(key string) *ast.Term { return violation.Get(ast.InternedTerm(key)) }
		index, _ := slices.BinarySearchFunc(c.Rules, text(get("rule")), func(r *Rule, id string) int { return strings.Compare(r.ID, id) })
		finding := Finding{
			Rule:   c.Rules[index],
			Effect: result.Effect(text(get("effect"))), Severity: result.Severity(text(get("severity"))),
			Message: text(get("message")), Fix: text(get("fix")), Mend: text(get("mend")),
			Since: text(get("since")), Until: text(get("until")),
			PathText: text(get("path")), Subject: text(get("subject")),
			Silent: ast.InternedTerm(true).Equal(get("silent")), Ignored: ast.InternedTerm(true).Equal(get("ignored")),
		}
		steps, isList := get("steps").Value.(*ast.Array)
		err := checkGrade(finding.Effect, finding.Severity)
		if !isList || finding.Message == "" {
			err = errors.New("shape is {\"path\": [keys and indexes], \"message\": text}")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: a finding's %w", c.packages[finding.Rule.Package][0].File, err)
		}
		steps.Foreach(func(step *ast.Term) { finding.Path = append(finding.Path, step) })
		finding.At = locate(document, finding.Path, get("problem"))
		findings = append(findings, finding)
	}
	return findings, nil
}

// locate gives the position of the path or, for a finding that words a Problem, that of the Problem.
func locate(document *manifest.Document, path manifest.Path, problem *ast.Term) manifest.Position {
	if problem != nil {
		for i := range document.Problems {
			if problem.Equal(ast.InternedTerm(i)) {
				return document.Problems[i].At
			}
		}
	}
	return document.Locate(path)
}
