package report

import (
	"encoding/xml"
	"io"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitOutcome `xml:"failure"`
		Skipped *junitOutcome `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// junitFormat writes a suite for each target, with a case for each violation and each unchecked object.
type junitFormat struct{ Options }

func (j junitFormat) Write(w io.Writer, report *result.Report) error {
	root, suites := junitSuites{Name: "crdpolicy"}, map[string]*junitSuite{}
	suiteOf := func(target string) *junitSuite {
		if suites[target] == nil {
			suites[target] = &junitSuite{Name: inert.Line(target)}
			root.Suites = append(root.Suites, suites[target])
		}
		return suites[target]
	}
	add := func(target string, c junitCase) {
		suite := suiteOf(target)
		suite.Cases = append(suite.Cases, c)
		suite.count(&c)
		root.count(&c)
	}

	// One case always passes, since CI systems take a report without cases for a broken job.
	for _, target := range report.Bundles {
		add(target, junitCase{Name: "run on " + inert.Line(target), Class: "crdpolicy", Output: coverage(report.Summary)})
	}
	for i := range report.Violations {
		add(report.Violations[i].Bundle, j.violationCase(&report.Violations[i]))
	}
	for i := range report.Unchecked {
		add(report.Unchecked[i].Bundle, j.uncheckedCase(&report.Unchecked[i]))
	}

	encoded, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	return err
}

func (j junitFormat) violationCase(v *result.Violation) junitCase {
	f := alone(v)
	c := newJUnitCase(joinPresent(": ", v.Rule, f.subject())+" on "+v.Bundle, v.File, v.Line)
	text := joinPresent("\n", inert.Line(place(v.File, v.Line, v.Column)), inertLines(f.sentences(), "\n"))
	if v.Severity == result.Error || j.FailOnWarning {
		c.Failure = &junitOutcome{Message: inert.Line(v.Message), Type: inert.Line(string(v.Effect)), Text: text}
	} else {
		c.Output = "warning: " + text
	}
	return c
}

func (j junitFormat) uncheckedCase(u *result.Unchecked) junitCase {
	c := newJUnitCase(joinPresent(": ", uncheckedRule, objectName(u.Object))+" on "+u.Bundle, u.File, u.Line)
	if j.FailOnUnchecked {
		c.Failure = &junitOutcome{Message: inert.Line(u.Reason), Type: uncheckedRule}
	} else {
		c.Skipped = &junitOutcome{Message: inert.Line(u.Reason)}
	}
	return c
}

func newJUnitCase(name, file string, line int) junitCase {
	class := fileName(file)
	if class == "" {
		class = "cluster"
	}
	return junitCase{Name: inert.Line(name), Class: inert.Line(class), File: inert.Line(slashed(file)), Line: line}
}

func (counts *junitCounts) count(c *junitCase) {
	counts.Tests++
	if c.Failure != nil {
		counts.Failures++
	}
	if c.Skipped != nil {
		counts.Skipped++
	}
}
