package evaluator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// BenchmarkEval is for profiles. cmd/benchmark times whole processes beside the peers.
func BenchmarkEval(b *testing.B) {
	sample, err := os.ReadFile("../testdata/samples/web.yaml")
	if err != nil {
		b.Fatal(err)
	}
	mended := strings.Replace(string(sample), "replica:", "replicas:", 1)
	for _, objects := range []int{2, 20_000} {
		var stream strings.Builder
		for n := range objects / 2 {
			stream.WriteString("---\n" + strings.ReplaceAll(mended, "web", fmt.Sprint("web", n)))
		}
		b.Run(fmt.Sprint(objects, "-objects"), func(b *testing.B) {
			for b.Loop() {
				options := evaluator.Options{Targets: []string{"k8s-1.21"}, Paths: []string{"-"}, Stdin: strings.NewReader(stream.String())}
				if report, err := evaluator.Eval(b.Context(), options); err != nil || report.Summary.Judged != objects {
					b.Fatal(report, err)
				}
			}
		})
	}
}
