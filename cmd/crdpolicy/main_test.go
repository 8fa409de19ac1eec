package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	update = flag.Bool("update", false, "rewrite the expected output in the scripts")
	seed   = flag.Uint64("seed", 1, "the seed of the property tests")
	rounds = flag.Int("rounds", 40, "how many inputs each property test tries")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"crdpolicy": main})
}

// TestScripts runs testdata/script. There $REPO is the root of the repository,
// and `status N crdpolicy ...` is `exec crdpolicy ...` for a command that must exit with N.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

func TestManualHasEveryFlagOfEval(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range flagNames(evalCommand()) {
		if !regexp.MustCompile("`" + name + "[ `]").Match(manual) {
			t.Errorf("docs/cli.md lacks %s", name)
		}
	}
}

func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [argument...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
