package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// TestCases runs testdata/cases, whose README has the format.
func TestCases(t *testing.T) {
	bash := testcluster.Tool(t, "bash")
	files, err := filepath.Glob("testdata/cases/*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "testdata/cases/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			dir := t.TempDir()
			if err != nil || txtar.Write(archive, dir) != nil {
				t.Fatal("the case cannot be unpacked", err)
			}
			steps := strings.Split("\n"+string(archive.Comment), "\n$ ")[1:]
			if len(steps) == 0 {
				t.Fatal("the case has no step")
			}
			for _, step := range steps {
				line, checks, _ := strings.Cut(step, "\n")
				command := exec.CommandContext(t.Context(), bash, "-o", "pipefail", "-c", line)
				var stdout, stderr bytes.Buffer
				command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
				command.Env = append(os.Environ(), "CRDPOLICY_CACHE="+t.TempDir())
				_ = command.Run() // The checks say which status is right.
				status, output := strconv.Itoa(command.ProcessState.ExitCode()), asLines(stdout.Bytes())+"\n"+stderr.String()
				for check := range strings.Lines(strings.TrimSpace(checks)) {
					if check = strings.TrimSuffix(check, "\n"); check != "" && !holds(t, check, status, output) {
						t.Errorf("%s\nfails %q, with the status %s:\n%s", line, check, status, output)
					}
				}
			}
		})
	}
}

func holds(t *testing.T, check, status, output string) bool {
	t.Helper()
	switch verb, argument, _ := strings.Cut(check, " "); verb {
	case "exit":
		return slices.Contains(strings.Fields(argument), status)
	case "has", "lacks":
		return regexp.MustCompile("(?m)"+argument).MatchString(output) == (verb == "has")
	}
	t.Fatalf("%q is no check", check)
	return false
}

// asLines gives a JSON report as a line for each finding, and any other output as it is.
func asLines(output []byte) string {
	var report result.Report
	if json.Unmarshal(output, &report) != nil || report.Violations == nil {
		return string(output)
	}
	var lines strings.Builder
	for _, v := range report.Violations {
		fmt.Fprintf(&lines, "%s %s %s %s:%d %s/%s %s %s; %s\n", v.Severity, v.Effect, v.Rule, v.File, v.Line, v.Object.Kind, v.Object.Name, v.Path, v.Message, v.Fix)
	}
	for _, u := range report.Unchecked {
		fmt.Fprintf(&lines, "unchecked %s %s/%s %s\n", u.File, u.Object.Kind, u.Object.Name, u.Reason)
	}
	return cmp.Or(lines.String(), "no findings")
}
