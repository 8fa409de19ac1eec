package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func TestLocate(t *testing.T) {
	document := only(t, crlf(`--- # separator
# head
kind: Pod
# apart

# above spec
spec: # on spec
  note: "a # b" # on note
  word: it's # on word
  containers:
  # above item
  - name: é # on item
    ports: [{"é": 1, port: 80}]
`))
	head := []string{"# separator", "# head", "# above spec", "# on spec"}
	for _, c := range []struct {
		path manifest.Path
		want manifest.Position
	}{
		{nil, manifest.Position{Line: 3, Column: 1, Text: "kind: Pod", Comments: head[:2]}},
		{manifest.NewPath("spec", "absent", "deeper"), manifest.Position{Line: 7, Column: 1, Text: "spec: # on spec", Comments: head}},
		{manifest.NewPath("spec", 0), manifest.Position{Line: 7, Column: 1, Text: "spec: # on spec", Comments: head}},
		{manifest.NewPath("spec", "note"), manifest.Position{Line: 8, Column: 3, Text: `  note: "a # b" # on note`, Comments: append(head[:4:4], "# on note")}},
		{manifest.NewPath("spec", "word"), manifest.Position{Line: 9, Column: 3, Text: "  word: it's # on word", Comments: append(head[:4:4], "# on word")}},
		{manifest.NewPath("spec", "containers", 1), manifest.Position{Line: 10, Column: 3, Text: "  containers:", Comments: head}},
		{
			manifest.NewPath("spec", "containers", 0, "ports", 0, "port"),
			manifest.Position{Line: 13, Column: 22, Text: `    ports: [{"é": 1, port: 80}]`, Comments: append(head[:4:4], "# above item", "# on item")},
		},
	} {
		if diff := cmp.Diff(c.want, document.Locate(c.path)); diff != "" {
			t.Errorf("%v: %s", c.path, diff)
		}
	}
}

func TestALongLineIsClipped(t *testing.T) {
	text := only(t, "kind: A\na: "+strings.Repeat("é", 500)).Locate(manifest.NewPath("a")).Text
	if want := "a: " + strings.Repeat("é", 118) + "…"; text != want {
		t.Errorf("got %q", text)
	}
}

func TestASecretsTextIsNeverShown(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\n"
	for name, text := range map[string]string{
		"plain":          secret + "data:\n  a: hunter2\n",
		"duplicate":      secret + "data:\n  a: hunter2\n  a: hunter2\n",
		"without a kind": "data:\n  a: hunter2\n",
		"misspelt kind":  "kind: Secrte\nstringData: {a: hunter2}\n",
		"broken":         secret + "data:\n  a: hunter2: b\n",
		"broken, parted": "data:\n  a: hunter2: b\n",
		"as an alias":    secret + "data:\n  a: *hunter2\n",
		"with a tag":     secret + "data:\n  a: !!int hunter2\n",
		"broken JSON":    `{"kind": "Secret", "data": {"a": "b"hunter2"}}`,
		"flow list":      `{"kind": "List", "items": [{"kind": "Pod"}, {"kind": "Secret", "data": {"a": "hunter2"}}]}`,
		"JSON stream":    `{"kind": "Pod"}{"kind": "Secret", "data": {"a": "hunter2"}}`,
		"typed list":     "kind: SecretList\nitems:\n- data: {a: hunter2}\n",
		"wrapped":        "kind: Work\ndata: {a: {kind: Secret, data: {a: hunter2}}}\n",
	} {
		for _, document := range read(t, text) {
			shown := fmt.Sprint(document.Problems, document.Locate(nil), document.Locate(manifest.NewPath("data", "a")))
			if strings.Contains(shown, "hunter2") || strings.Contains(shown, "'h'") {
				t.Errorf("%s: %s", name, shown)
			}
		}
	}
	if text := only(t, "kind: Gateway\nref: {kind: Secret, name: a}\n").Locate(nil).Text; text != "kind: Gateway" {
		t.Errorf("a reference to a Secret is no secret, but got %q", text)
	}
}

func TestRawTextAndHeadComments(t *testing.T) {
	const second = "--- # one\n\n# Source: chart/a.yaml\nkind: [\n# later\n"
	document := read(t, service+second)[1]
	if diff := cmp.Diff([]string{"# one", "# Source: chart/a.yaml"}, document.HeadComments()); diff != "" {
		t.Error(diff)
	}
	if got := string(document.Raw()); got != second {
		t.Errorf("got %q", got)
	}
}

func TestMentionsManifest(t *testing.T) {
	for text, want := range map[string]bool{
		"kind: [": true, "\tapiVersion : v1": true, `{"kind":"Pod"`: true, "apiVersion v1": true, "- kind: Pod": true,
		"# kind: Pod": false, "run: kind create cluster": false, "mankind: [": false, "helm/kind: 1": false,
	} {
		if got := manifest.MentionsManifest([]byte(text)); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestATemplateKeepsThePlaceholdersThatHaveNoValue(t *testing.T) {
	document := only(t, `apiVersion: v1
kind: Template
objects:
- ${A}: ["${A}-${B}-${C}", "${{A}}", "${{B}}", "x${{A}}"]
parameters:
- {name: A, value: a}
- {name: B, generate: expression}
`)
	if got, want := string(document.JSON()), `{"a":["a-${B}-${C}","a","${{B}}","x${{A}}"]}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnObjectWithoutText(t *testing.T) {
	object := map[string]any{"kind": "List", "items": []any{int64(1), 1.5, nil, true, map[string]any{"<<": "😀"}}}
	document, err := manifest.FromJSON("", []byte(`{"kind": "List", "items": [1, 1.5, null, true, {"<<": "😀"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(object, document.Unstructured()); diff != "" {
		t.Error(diff)
	}
	if at := document.Locate(manifest.NewPath("kind")); at.Line != 0 || document.Get(manifest.NewPath("items", 5)) != nil {
		t.Errorf("got %+v", at)
	}
	for _, text := range []string{"[]", "{", ""} {
		if _, err := manifest.FromJSON("", []byte(text)); err == nil {
			t.Errorf("%q: got no error", text)
		}
	}
}
