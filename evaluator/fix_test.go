package evaluator_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

var updateFixes = flag.Bool("update-fixes", false, "rewrite the expected output in testdata/fix")

// TestFixCases runs testdata/fix. A case begins with "targets:" and perhaps "paths:", and its last file is what Fix says.
func TestFixCases(t *testing.T) {
	cases, err := filepath.Glob("testdata/fix/*.txtar")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range cases {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[len(archive.Files)-1]
			got := runFixCase(t, archive)
			if *updateFixes {
				want.Data = []byte(got)
				storeBytes(t, path, txtar.Format(archive))
			} else if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
		})
	}
}

// runFixCase gives what Fix says, and checks what must hold for any input.
func runFixCase(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	root, inputs := repositoryDir(t), archive.Files[:len(archive.Files)-1]
	if err := txtar.Write(&txtar.Archive{Files: inputs}, root); err != nil {
		t.Fatal(err)
	}
	header := func(key string) []string {
		line := regexp.MustCompile(`(?m)^` + key + `:.*`).Find(archive.Comment)
		return strings.Fields(strings.TrimPrefix(string(line), key+":"))
	}
	options := evaluator.Options{Targets: header("targets"), Paths: []string{root}}
	for i, path := range header("paths") {
		options.Paths = append(options.Paths[:i], filepath.Join(root, path))
	}

	fixes := fixAndWrite(t, options)
	for _, input := range inputs {
		path := filepath.Join(root, input.Name)
		text := storedBytes(t, path)
		listed := slices.ContainsFunc(fixes.Files, func(file evaluator.FixedFile) bool { return file.Path == path })
		if changed := !bytes.Equal(text, input.Data); changed != listed {
			t.Errorf("%s: changed is %t, but listed is %t", input.Name, changed, listed)
		}
		for _, comment := range regexp.MustCompile(`# .*`).FindAll(input.Data, -1) {
			if !bytes.Contains(text, comment) {
				t.Errorf("%s has lost %q", input.Name, comment)
			}
		}
	}
	if again := fixAndWrite(t, options); len(again.Files) > 0 || again.Remaining.Summary != fixes.Remaining.Summary {
		t.Errorf("a second run says:\n%s", describeFixes(again))
	}
	return strings.ReplaceAll(describeFixes(fixes), root+string(filepath.Separator), "")
}

func describeFixes(fixes *evaluator.Fixes) string {
	var text strings.Builder
	for _, mend := range fixes.Mended {
		fmt.Fprintf(&text, "mended %s:%d %s: %s\n", mend.File, mend.Line, mend.Object.Name, mend.Change)
		for _, note := range mend.Notes {
			fmt.Fprintf(&text, "  note: %s\n", note)
		}
	}
	for _, mend := range fixes.Left {
		fmt.Fprintf(&text, "left %s:%d %s: %s\n", mend.File, mend.Line, mend.Object.Name, mend.Reason)
	}
	fmt.Fprintf(&text, "errors that remain: %d\n", fixes.Remaining.Summary.Errors)
	for _, file := range fixes.Files {
		if file.Generated {
			fmt.Fprintf(&text, "generated: %s\n", file.Path)
		}
		text.WriteString(file.Diff)
	}
	return text.String()
}

func fixAndWrite(t *testing.T, options evaluator.Options) *evaluator.Fixes {
	t.Helper()
	fixes, err := evaluator.Fix(t.Context(), options)
	if err == nil {
		err = fixes.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	return fixes
}

// repositoryDir gives a folder that counts as the root of a repository.
func repositoryDir(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.Mkdir(filepath.Join(root, ".git"), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func storedBytes(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func storeBytes(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
}
