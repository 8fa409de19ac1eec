package manifest_test

import (
	"strings"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func TestATemplatesObjectsAreProcessed(t *testing.T) {
	document := only(t, `apiVersion: v1
kind: Template
labels: {app: "${APP}"}
parameters: [{name: APP, value: shop}]
objects: [{apiVersion: v1, kind: Route, metadata: {name: a, namespace: old, labels: {app: a, tier: b}}}]
`)
	want := `{"apiVersion":"route.openshift.io/v1","kind":"Route","metadata":{"labels":{"app":"shop","tier":"b"},"name":"a","namespace":""}}`
	if got := string(document.JSON()); got != want || document.Walked {
		t.Errorf("got %s, and placeholders: %t", got, document.Walked)
	}
}

func TestFaultsOfATemplate(t *testing.T) {
	for fault, want := range map[string]string{
		"parameters: [{name: A, value: 8080}]":     "value must be a string, and is a number",
		"parameters: [{name: A, required: 'yes'}]": "required must be a boolean",
		"parameters: [{name: a-b}]":                `is "a-b"`,
		"parameters: [{name: A, generate: dice}]":  "the only generator",
		"parameters: {A: b}":                       "parameters must be a list, and is a map",
		"labels: {version: 1}":                     "a label must be a string",
	} {
		documents := manifest.Parse("t.yaml", 1, []byte("apiVersion: v1\nkind: Template\nobjects: []\n"+fault+"\n"))
		if len(documents) != 1 || documents[0].Line != 4 || !strings.Contains(documents[0].Problems[0].Detail, want) {
			t.Errorf("%s: got %+v", fault, documents)
		}
	}
}
