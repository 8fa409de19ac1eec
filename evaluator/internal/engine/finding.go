package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// appendFindings reads the router's answer.
func (c *Catalog) appendFindings(findings []request.Finding, answer *ast.Term, asked request.Request) ([]request.Finding, error) {
	if answer == nil {
		return nil, errors.New("the router gave no answer")
	}
	document := asked.Object
	violations, _ := answer.Value.(ast.Set)
	for _, violation := range violations.Slice() {
		get := func(key string) *ast.Term { return violation.Get(ast.InternedTerm(key)) }
		index, _ := slices.BinarySearchFunc(c.Rules, text(get("rule")), func(r *Rule, id string) int { return strings.Compare(r.ID, id) })
		rule := c.Rules[index]
		finding := request.Finding{
			Violation: result.Violation{
				Bundle: asked.Target.Name, Rule: rule.ID,
				Effect: result.Effect(text(get("effect"))), Severity: result.Severity(text(get("severity"))),
				Message: text(get("message")), Fix: text(get("fix")), Since: text(get("since")), Until: text(get("until")),
				Path: text(get("path")), Object: document.Identity(), Origin: document.Origin,
			},
			Mend: text(get("mend")), Subject: text(get("subject")), Undecodable: rule.Undecodable,
			Silent: ast.InternedTerm(true).Equal(get("silent")), Ignored: ast.InternedTerm(true).Equal(get("ignored")),
		}
		steps, isList := get("steps").Value.(*ast.Array)
		err := checkGrade(finding.Effect, finding.Severity)
		if !isList || finding.Message == "" {
			err = errors.New("shape is {\"path\": [keys and indexes], \"message\": text}")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: a finding's %w", c.packages[rule.Package][0].File, err)
		}
		steps.Foreach(func(step *ast.Term) { finding.Steps = append(finding.Steps, step) })
		at := locate(document, finding.Steps, get("problem"))
		finding.File, finding.Line, finding.Column = cmp.Or(at.File, document.File), at.Line, at.Column
		finding.Excerpt, finding.Comments = at.Text, at.Comments
		path := finding.Path
		for _, said := range []*string{&finding.Message, &finding.Fix, &finding.Excerpt, &finding.Path, &finding.Subject} {
			if *said = document.Redact(*said); asked.Old != nil {
				*said = asked.Old.Redact(*said)
			}
		}
		if finding.Path != path {
			// Otherwise a report would name the finding by its last step, which is the secret.
			finding.Subject = finding.Path
		}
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
