package report

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/crdpolicy/crdpolicy"
)

// The part of SARIF 2.1.0 that a report needs. A library for all of it would bring a schema validator into every start.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Properties  result.Summary    `json:"properties"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version,omitempty"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription,omitzero"`
		FullDescription  sarifText `json:"fullDescription,omitzero"`
		Help             sarifText `json:"help,omitzero"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation,omitzero"`
		Logical  []sarifLogical `json:"logicalLocations,omitempty"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region,omitzero"`
	}
	sarifLogical struct {
		Name string `json:"name"`
		Kind string `json:"kind"`
	}
)

// sarifFormat writes SARIF 2.1.0. What was not checked is a notification, or a result where it fails the run.
type sarifFormat struct{ Options }

func (s sarifFormat) Write(w io.Writer, report *result.Report) error {
	help := sarifHelp(report.Rules)
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Properties: report.Summary}
	driver := &run.Tool.Driver
	*driver = sarifDriver{Name: "crdpolicy", Version: s.Version, InformationURI: homePage, Rules: []sarifRule{}}

	indexes, prints := map[string]int{}, fingerprints{}
	add := func(v *result.Violation, sentences ...string) {
		if _, listed := indexes[v.Rule]; !listed {
			rule := help[v.Rule]
			rule.ID, indexes[v.Rule] = v.Rule, len(driver.Rules)
			driver.Rules = append(driver.Rules, rule)
		}
		run.Results = append(run.Results, sarifResult{
			RuleID: v.Rule, RuleIndex: indexes[v.Rule], Level: string(v.Severity),
			Message:      sarifMessage(sentences...),
			Locations:    sarifLocations(v.File, v.Line, v.Column, v.Object),
			Fingerprints: map[string]string{"crdpolicy/v1": prints.next(v.Rule, v.File, v.Object, v.Path)},
		})
	}
	for _, f := range fold(report.Violations) {
		add(&f.Violation, f.sentences()...)
	}

	var notes []sarifNotification
	for _, g := range foldUnchecked(report.Unchecked) {
		if s.FailOnUnchecked {
			add(&result.Violation{Rule: uncheckedRule, Severity: result.Error, File: g.File, Line: g.Line, Object: g.Object}, g.sentence())
		} else {
			notes = append(notes, sarifNotification{"warning", sarifMessage(g.sentence()), sarifLocations(g.File, g.Line, 0, g.Object)})
		}
	}
	for _, notice := range report.Notices {
		notes = append(notes, sarifNotification{Level: "note", Message: sarifMessage(notice)})
	}
	run.Invocations = []sarifInvocation{{ExecutionSuccessful: true, Notifications: notes}}
	return writeJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifHelp(rules []result.Rule) map[string]sarifRule {
	help := map[string]sarifRule{uncheckedRule: {
		ShortDescription: sarifText{Text: "An object could not be judged"},
		Help:             sarifText{Text: crdAdvice},
	}}
	for i := range rules {
		rule := &rules[i]
		description := strings.TrimSpace(rule.Description)
		markdown := description
		if example := rule.Example; example.Failing != "" {
			markdown += fmt.Sprintf("\n\nFails on %s:\n\n```yaml\n%s\n```\n\nMended:\n\n```yaml\n%s\n```",
				example.Target, strings.TrimSpace(example.Failing), strings.TrimSpace(example.Mended))
		}
		summary, _, _ := strings.Cut(description, "\n\n")
		help[rule.ID] = sarifRule{
			ShortDescription: sarifText{Text: rule.Title},
			FullDescription:  sarifText{Text: summary},
			Help:             sarifText{Text: description, Markdown: markdown},
		}
	}
	return help
}

// sarifMessage guards against what even plain SARIF text gives a meaning to: {0} is a placeholder and [a](b) a link.
func sarifMessage(sentences ...string) sarifText {
	text := inertLines(sentences, "\n")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	return sarifText{Text: unlinked(text)}
}

func unlinked(text string) string {
	return strings.ReplaceAll(text, "](", "] (")
}

func sarifLocations(file string, line, column int, object result.Object) []sarifLocation {
	var location sarifLocation
	if name := objectName(object); name != "" {
		location.Logical = []sarifLogical{{Name: unlinked(inert.Line(name)), Kind: "resource"}}
	}
	location.Physical.Artifact.URI = sarifURI(file, object)
	if line > 0 {
		location.Physical.Region.StartLine, location.Physical.Region.StartColumn = line, column
	}
	return []sarifLocation{location}
}

// sarifURI makes up a path where there is no file, since GitHub refuses a whole upload for one result without.
func sarifURI(file string, object result.Object) string {
	uri := url.URL{Path: slashed(file)}
	switch {
	case file == "-":
		uri.Path = "stdin"
	case file == "":
		uri.Path = joinPresent("/", "cluster", object.Namespace, object.Kind, object.Name)
	case filepath.IsAbs(file):
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(uri.Path, "/")}
	}
	return uri.String()
}
