package engine

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixtures gives the rules' examples and every manifest under testdata.
func fixtures(t *testing.T) (documents []*manifest.Document) {
	t.Helper()
	for _, rule := range must(Builtin()).Rules {
		documents = append(documents, manifest.Parse(rule.ID, 1, []byte(rule.Example.Failing))...)
	}
	err := filepath.WalkDir("../../../testdata", func(path string, _ fs.DirEntry, err error) error {
		switch filepath.Ext(path) {
		case ".yaml":
			documents = append(documents, manifest.Parse(path, 1, must(os.ReadFile(path)))...)
		case ".txtar":
			for _, file := range must(txtar.ParseFile(path)).Files {
				documents = append(documents, manifest.Parse(file.Name, 1, file.Data)...)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func described(findings []request.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintln(f.Rule, f.Effect, f.Severity, f.Path, f.Message, f.Fix))
	}
	slices.Sort(lines)
	return lines
}

// The short cuts are the native visit, the triggers, and the sharing of results between targets.
func TestShortCutsChangeNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	ctx := context.Background()
	quick, plain := must(New(Options{})), must(New(Options{Portable: true}))
	targets := must(target.Resolve([]string{"k8s-1.9..latest"}, target.Options{}))
	fired := 0
	for n, document := range fixtures(t) {
		judgement := quick.Begin()
		for i, on := range targets {
			shared := described(must(judgement.Evaluate(ctx, request.ToCreate(document, on), nil)))
			alone := quick
			// Plain Rego is slow, so it sees each document on one target, in turn.
			if i == n%len(targets) {
				alone = plain
			} else if (i+n)%4 != 0 {
				continue
			}
			if diff := cmp.Diff(described(must(alone.Evaluate(ctx, request.ToCreate(document, on), nil))), shared); diff != "" {
				t.Errorf("%s:%d on %s (-plain +short cuts):\n%s", document.File, document.Line, on.Name, diff)
			}
			fired += len(shared)
		}
	}
	if fired < 1000 {
		t.Errorf("only %d findings were compared", fired)
	}
}
