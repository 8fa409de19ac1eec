package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func swagger(fields string) string {
	const kind = `{"group": "apps", "version": "v1", "kind": "Thing"}`
	return `{"paths": {"/apis/apps/v1/namespaces/{namespace}/things": {"post": {
		"x-kubernetes-action": "post", "x-kubernetes-group-version-kind": ` + kind + `}}},
		"definitions": {"io.k8s.api.apps.v1.Thing": {"x-kubernetes-group-version-kind": [` + kind + `], "properties": {` + fields + `}}}}`
}

// generate runs a command whose last argument is a file with the text.
func generate(t *testing.T, bundles, text string, args ...string) error {
	t.Helper()
	input := filepath.Join(t.TempDir(), "input.json")
	if err := os.WriteFile(input, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return run(bundles, append(args, input))
}

func emptyBundles(t *testing.T) string {
	t.Helper()
	bundles := t.TempDir()
	for _, name := range []string{"history", "targets"} {
		if err := os.Mkdir(filepath.Join(bundles, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return bundles
}

func wantIn(t *testing.T, file string, parts ...string) {
	t.Helper()
	text, err := os.ReadFile(file)
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			t.Errorf("no %s in %s, %v", part, text, err)
		}
	}
}

func TestReleasesMergeInAnyOrder(t *testing.T) {
	const size, tags = `"size": {"type": "integer", "format": "int32"}`, `"tags": {"type": "array", "items": {"type": "string"}}`
	fields := map[string]string{"1.9": size, "1.10": size + "," + tags, "1.11": tags}
	for _, order := range [][]string{{"1.9", "1.10", "1.11"}, {"1.11", "1.9", "1.10", "1.9"}} {
		bundles := emptyBundles(t)
		for _, release := range order {
			if err := generate(t, bundles, swagger(fields[release]), "kubernetes", release); err != nil {
				t.Fatal(err)
			}
		}
		wantIn(t, filepath.Join(bundles, "history", "kubernetes.json"),
			`"releases": ["1.9","1.10","1.11"]`,
			`"Thing": {"1.9":{"type":"apps.v1.Thing","plural":"things","namespaced":true}}`,
			`"size": {"1.9":"int32","1.11":null}`,
			`"tags": {"1.10":"[]string"}`)
		wantIn(t, filepath.Join(bundles, "targets", "k8s-1.10.yaml"), `kubernetes: "1.10"`)
	}
}

func TestAGateEndsAfterItsLastStage(t *testing.T) {
	bundles := emptyBundles(t)
	stages := `{"A": [{"stage": "alpha", "from": "1.9", "to": "1.9"}, {"stage": "beta", "default": true, "from": "1.10", "to": "1.12"}]}`
	if err := generate(t, bundles, stages, "gates"); err != nil {
		t.Fatal(err)
	}
	wantIn(t, filepath.Join(bundles, "history", "gates.json"), `"A": {"1.9":{"stage":"alpha"},"1.10":{"stage":"beta","on":true},"1.13":null}`)
}

func TestAnotherDocumentIsRefused(t *testing.T) {
	err := generate(t, emptyBundles(t), `{"openapi": "3.0.0"}`, "kubernetes", "1.9")
	if err == nil || !strings.Contains(err.Error(), "input.json: not an OpenAPI v2 document") {
		t.Errorf("got %v", err)
	}
}
