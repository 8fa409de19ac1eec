package config

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func known() result.Violation {
	return result.Violation{
		Bundle: "k8s-1.34", Rule: "pod/env", Severity: result.Error, File: "deploy/web.yaml", Line: 10, Message: "as it was",
		Path: "spec.containers[0].env[1].name", Excerpt: "    - name: 1A", Object: result.Object{Kind: "Pod", Namespace: "shop", Name: "web"},
	}
}

func changed(change func(*result.Violation)) result.Violation {
	v := known()
	change(&v)
	return v
}

func record(t *testing.T, paths string, violations ...result.Violation) int {
	t.Helper()
	return must(must(LoadBaseline("b.json", true)).Update(violations, strings.Fields(paths)))
}

func TestBaselineVersion1StillLoadsAndIsStillWritten(t *testing.T) {
	stored := must(os.ReadFile("testdata/v1/baseline.json"))
	t.Chdir(t.TempDir())
	record(t, ".", known())
	if written := must(os.ReadFile("b.json")); string(written) != string(stored) {
		t.Errorf("wrote\n%s", written)
	}
	writeFile(t, "b.json", "\ufeff"+strings.ReplaceAll(string(stored), "\n", "\r\n"))
	if kept, stale := must(LoadBaseline("b.json", false)).Filter([]result.Violation{known()}, []string{"."}); len(kept)+stale > 0 {
		t.Errorf("kept %v, %d stale", kept, stale)
	}
}

func TestBaselineTellsOldFromNew(t *testing.T) {
	t.Chdir(t.TempDir())
	record(t, ".", known())
	b := must(LoadBaseline("b.json", false))
	const second = "spec.containers[0].env[2].name"
	for name, c := range map[string]struct {
		change func(*result.Violation)
		isNew  bool
	}{
		"moved line":        {func(v *result.Violation) { v.Line, v.Excerpt = 99, "name: 1A" }, false},
		"moved in its list": {func(v *result.Violation) { v.Path = second }, false},
		"edited line":       {func(v *result.Violation) { v.Excerpt += " # todo" }, false},
		"reworded":          {func(v *result.Violation) { v.Message = "new words" }, false},
		"other target":      {func(v *result.Violation) { v.Bundle = "k8s-1.35" }, false},
		"other spelling":    {func(v *result.Violation) { v.File = must(os.Getwd()) + "/deploy/./web.yaml" }, false},
		"milder":            {func(v *result.Violation) { v.Severity = result.Warning }, false},
		"other item":        {func(v *result.Violation) { v.Path, v.Excerpt = second, "- name: 2B" }, true},
		"other rule":        {func(v *result.Violation) { v.Rule = "pod/other" }, true},
		"other object":      {func(v *result.Violation) { v.Object.Name = "api" }, true},
		"other file":        {func(v *result.Violation) { v.File = "deploy/copy.yaml" }, true},
	} {
		if kept, stale := b.Filter([]result.Violation{changed(c.change)}, []string{"."}); (len(kept) == 1) != c.isNew || stale != len(kept) {
			t.Errorf("%s: kept %d, %d stale", name, len(kept), stale)
		}
	}

	inserted := changed(func(v *result.Violation) { v.Excerpt = "- name: 2B" })
	pushed := changed(func(v *result.Violation) { v.Path = second })
	if kept, _ := b.Filter([]result.Violation{inserted, pushed}, nil); !reflect.DeepEqual(kept, []result.Violation{inserted}) {
		t.Errorf("of an inserted and a pushed item it kept %v", kept)
	}
	if kept, _ := b.Filter([]result.Violation{known(), known()}, nil); len(kept) != 1 {
		t.Errorf("of two copies it kept %d", len(kept))
	}
}

func TestBaselineOfAWarningDoesNotHideAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	record(t, ".", changed(func(v *result.Violation) { v.Severity = result.Warning }))
	if kept, _ := must(LoadBaseline("b.json", false)).Filter([]result.Violation{known()}, nil); len(kept) != 1 {
		t.Error("the error is hidden")
	}
}

func TestUpdateKeepsWhatTheRunDidNotRead(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "deploy/web.yaml", "")
	elsewhere := changed(func(v *result.Violation) { v.Bundle = "k8s-1.33" })
	deleted := changed(func(v *result.Violation) { v.File = "gone.yaml" })
	if n := record(t, ".", known(), elsewhere, deleted); n != 2 {
		t.Errorf("%d entries, want one for each file", n)
	}
	if n := record(t, "charts"); n != 1 {
		t.Errorf("%d entries after a run on another folder", n)
	}
	if n := record(t, "deploy"); n != 0 {
		t.Errorf("%d entries after the mend", n)
	}
}

func TestUpdateWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "real.json", "")
	if err := os.Symlink("real.json", "b.json"); err != nil {
		t.Skip(err)
	}
	before := must(os.Stat("real.json"))
	record(t, ".", known())
	if after := must(os.Stat("real.json")); after.Size() == 0 || after.Mode() != before.Mode() || os.SameFile(before, after) {
		t.Errorf("not replaced as a whole: %d bytes, %v", after.Size(), after.Mode())
	}
}

func TestWhatIsNoBaselineIsNeverOverwritten(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := LoadBaseline("b.json", false); err == nil || !strings.Contains(err.Error(), "--update-baseline") {
		t.Errorf("a missing file gives %v", err)
	}
	for text, want := range map[string]string{
		"{\n<<<<<<< HEAD\n":              "b.json:2: not a baseline",
		`{"kind": "Pod"}`:                "b.json: not a baseline",
		`{"version": 1}`:                 "b.json: not a baseline",
		`{"version": 2, "findings": {}}`: "reads version 1 of a baseline, not 2",
	} {
		writeFile(t, "b.json", text)
		if _, err := LoadBaseline("b.json", true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
