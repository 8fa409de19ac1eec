package evaluator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// enter writes the files of a txtar archive to a new working folder.
func enter(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if err := os.MkdirAll(filepath.Dir(file.Name), 0o700); err != nil {
			t.Fatal(err)
		}
		storeBytes(t, file.Name, file.Data)
	}
}

func eval(t *testing.T, options evaluator.Options) *result.Report {
	t.Helper()
	report, err := evaluator.Eval(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func reasonsOf(report *result.Report) string {
	var reasons strings.Builder
	for _, gap := range report.Unchecked {
		fmt.Fprintf(&reasons, "%s:%d: %s\n", gap.File, gap.Line, gap.Reason)
	}
	return reasons.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
