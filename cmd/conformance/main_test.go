package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

func TestRecordMergesAServersVerdicts(t *testing.T) {
	assets := os.Getenv(testcluster.Current)
	if assets == "" {
		t.Skipf("skipped: set %s to a folder with etcd and kube-apiserver", testcluster.Current)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/unrecorded")); err != nil {
		t.Fatal(err)
	}
	if err := run(t.Context(), []string{"record", "-dir", dir, assets}, t.Output()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(read(t, "testdata/recorded.verdicts"), read(t, filepath.Join(dir, "small.verdicts"))); diff != "" {
		t.Error(diff)
	}
}

func TestScoreCountsEachKindOfFault(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"score", "-dir", "testdata/misrecorded", "-show"}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| Built-in objects | 3 | 0 of 1 | 1 of 2 | 1 of 2 | 0 of 1 | 1 of 3 |\n",
		`small/maps.yaml#1 on 1.32-1.34: "missed: made up"`,
		`small/maps.yaml#2 on 1.33: "false alarm: field/unknown at colour`,
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"":                    "wrong arguments",
		"record":              "wrong arguments",
		"score -on 1.30-1.20": "not in rising order",
		"score -on latest":    "not a list of releases",
		"score -dir nowhere":  "no .txtar file in nowhere",
		"score -dir testdata/misrecorded -probes none": "no probe matches none",
		"score -dir testdata/misrecorded -on 1.19":     "no verdict is recorded",
	} {
		if err := run(t.Context(), strings.Fields(args), t.Output()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestMutantsDependOnTheSeedAlone(t *testing.T) {
	texts := func(seed uint64) (all string) {
		mutants, err := mutantsOf(loadCorpus(t), seed, 50)
		if err != nil || len(mutants) != 50 {
			t.Fatal(len(mutants), err)
		}
		for _, mutant := range mutants {
			all += string(mutant.Text)
		}
		return all
	}
	if first := texts(1); first != texts(1) || first == texts(2) {
		t.Error("one seed must give the same objects, and another seed others")
	}
}
