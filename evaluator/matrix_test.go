package evaluator_test

import (
	"context"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func TestMatrixAgreesWithEval(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	t.Parallel()
	var examples []string
	for _, rule := range builtinRules(t) {
		if !strings.HasPrefix(rule.Example.Failing, "-- ") {
			examples = append(examples, rule.Example.Failing)
		}
	}
	options := func(targets ...string) evaluator.Options {
		return evaluator.Options{
			Targets: targets, Paths: []string{"../testdata/incidents", "../testdata/samples", "-"},
			Stdin: strings.NewReader(strings.Join(examples, "---\n")),
		}
	}
	matrix, err := evaluator.Matrix(context.Background(), options())
	if err != nil {
		t.Fatal(err)
	}
	if len(matrix.Targets) < 29 {
		t.Fatalf("only %d targets", len(matrix.Targets))
	}
	for _, got := range matrix.Targets {
		report, err := evaluator.Eval(context.Background(), options(got.Bundle))
		if err != nil {
			t.Fatal(err)
		}
		summary := report.Summary
		want := result.TargetCounts{Bundle: got.Bundle, Errors: summary.Errors, Warnings: summary.Warnings, Unchecked: summary.Unchecked}
		if got != want || got.Errors == 0 {
			t.Errorf("matrix gives %+v, and eval %+v", got, want)
		}
	}
}
