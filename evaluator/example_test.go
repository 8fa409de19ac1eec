package evaluator_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

func ExampleEval() {
	const manifest = `apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
`
	found, err := evaluator.Eval(context.Background(), evaluator.Options{
		Targets: []string{"k8s-1.20", "k8s-1.24..k8s-1.25"},
		Paths:   []string{"-"},
		Stdin:   strings.NewReader(manifest),
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range found.Violations {
		fmt.Printf("line %d: %s on %s (%s)\n", v.Line, v.Effect, v.Bundle, v.Rule)
	}
	// Output:
	// line 1: deprecated on k8s-1.24 (api/deprecated)
	// line 1: rejected on k8s-1.25 (api/removed)
}
