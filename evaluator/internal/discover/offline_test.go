package discover

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// TestNothingIsFetched puts the address of a listener wherever Helm or kustomize would follow one.
func TestNothingIsFetched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	// Kustomize reaches repositories by running git, for which a script stands in that leaves a mark.
	tools := t.TempDir()
	mark := filepath.Join(tools, "ran")
	must(t, os.WriteFile(filepath.Join(tools, "git"), []byte("#!/bin/sh\n: >'"+mark+"'\nexit 1\n"), 0o700))
	t.Setenv("PATH", tools)

	plugin := func(kind, fields string) string {
		return "{apiVersion: builtin, kind: " + kind + ", metadata: {name: a}, " + fields + "}"
	}
	for name, addition := range map[string]string{
		"resource":         `bases: ["URL/a.yaml"]`,
		"repository":       `bases: ["URL/a/b.git//c?ref=d"]`,
		"upper case":       `BASES: ["HTTP://HOST/a.yaml"]`,
		"forced git":       `bases: ["git::URL/a/b"]`,
		"ssh":              `bases: ["git@127.0.0.1:a/b"]`,
		"file repository":  `bases: ["file:///a/b"]`,
		"component":        `components: ["URL/a/b"]`,
		"crds":             `crds: ["URL/a"]`,
		"configurations":   `configurations: ["URL/a"]`,
		"openapi":          `openapi: {path: "URL/a"}`,
		"patch":            `patches: [{path: "URL/a"}]`,
		"strategic merge":  `patchesStrategicMerge: ["URL/a"]`,
		"JSON patch":       `patchesJson6902: [{path: "URL/a", target: {name: a}}]`,
		"replacement":      `replacements: [{path: "URL/a"}]`,
		"generator file":   `configMapGenerator: [{name: b, files: ["key=URL/a"]}]`,
		"generator env":    `secretGenerator: [{name: b, env: "URL/a"}]`,
		"helm chart":       `helmCharts: [{name: b, repo: "URL"}]`,
		"remote plugin":    `validators: ["URL/a"]`,
		"inline plugin":    `transformers: ['` + plugin("PatchTransformer", `PATH: "URL/a"`) + `']`,
		"plugin paths":     `transformers: ['` + plugin("PatchStrategicMergeTransformer", `paths: ["URL/a"]`) + `']`,
		"plugin target":    `transformers: ['` + plugin("ValueAddTransformer", `targetFilePath: "URL/a"`) + `']`,
		"plugin envs":      `generators: ['` + plugin("ConfigMapGenerator", `envs: ["URL/a"]`) + `']`,
		"plugin file":      "transformers: [p.yaml]\n-- p.yaml --\n" + plugin("ReplacementTransformer", `replacements: [{path: "URL/a"}]`),
		"function":         "transformers: [p.yaml]\n-- p.yaml --\n{apiVersion: a/v1, kind: Run, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: git}'}}}",
		"nested base":      "bases: [b]\n-- b/kustomization.yaml --\nresources: [\"URL/a.yaml\"]",
		"patched plugin":   "transformers: [p]\n-- p/p.yaml --\n" + plugin("PatchTransformer", "path: a.yaml") + "\n-- p/kustomization.yaml --\nresources: [p.yaml]\npatches: [{target: {name: a}, patch: '[{\"op\": \"add\", \"path\": \"/path\", \"value\": \"URL/a\"}]'}]",
		"Flux component":   "-- c/flux.yaml --\n{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {sourceRef: {kind: GitRepository, name: flux-system}, path: b, components: [\"URL/a/b\"]}}\n-- b/kustomization.yaml --\nresources: []",
		"chart schema":     "-- c/Chart.yaml --\n{name: c, version: 1.0.0}\n-- c/values.schema.json --\n{\"$ref\": \"URL/a\"}",
		"chart dependency": "-- c/Chart.yaml --\n{name: c, version: 1.0.0, dependencies: [{name: d, repository: \"URL\"}]}",
	} {
		t.Run(name, func(t *testing.T) {
			addition = strings.NewReplacer("URL", server.URL, "HOST", server.Listener.Addr().String()).Replace(addition)
			enterTree(t, "-- a.yaml --\n"+configMap("a")+"-- kustomization.yaml --\nresources: [a.yaml]\n"+addition)
			got := strings.Join(describe(t, open(t, Options{Paths: []string{"."}}).Builds()), "\n")

			if _, err := os.Stat(mark); err == nil || requests.Load() > 0 {
				t.Fatalf("git ran: %t, requests: %d", err == nil, requests.Load())
			}
			if !strings.Contains(got, "a.yaml:1 ConfigMap a") || !strings.Contains(got, " unchecked: ") || strings.Contains(got, "build-failed") {
				t.Errorf("want the local object and something unchecked, got\n%s", got)
			}
		})
	}
}

func TestAKustomizationReadsNothingOutsideItsRepository(t *testing.T) {
	enterTree(t, `
-- private.txt --
-- repository/.git/HEAD --
-- repository/shared.txt --
-- repository/inside/kustomization.yaml --
configMapGenerator: [{name: a, files: [../shared.txt], options: {disableNameSuffixHash: true}}]
-- repository/outside/kustomization.yaml --
configMapGenerator: [{name: a, files: [../../private.txt]}]
`)
	got := describe(t, open(t, Options{Paths: []string{"repository"}}).Builds())
	if len(got) != 2 || !strings.Contains(got[0], "ConfigMap a") || !strings.Contains(got[1], "private.txt lies outside the repository") {
		t.Errorf("got %q", got)
	}
}
